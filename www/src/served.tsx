// The page that `daily-quota settings` serves.

import { ServedWorkspace } from "./data/served.js";
import { mount } from "./view/mount.js";
import { ServedPage } from "./view/served.js";

const workspace = new ServedWorkspace();
mount(workspace, () => <ServedPage workspace={workspace} />);
workspace.onChange();
workspace.follow();
