// The static page.

import { LocalWorkspace } from "./data/local/workspace.js";
import { LocalPage } from "./view/local/page.js";
import { mount } from "./view/mount.js";

const workspace = new LocalWorkspace();
mount(workspace, () => <LocalPage workspace={workspace} />);
workspace.recount();
setInterval(() => workspace.recount(), 30_000);
