import { render } from "preact";
import { Workspace } from "./data/workspace.js";
import { Page } from "./view/page.js";

const workspace = new Workspace(() => {
  render(<Page workspace={workspace} count={workspace.count()} />, document.body);
});
workspace.showSample();

addEventListener("beforeunload", (event) => {
  if (workspace.hasUnsavedEdits) event.preventDefault();
});
