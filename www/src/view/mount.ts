import { type ComponentChild, render } from "preact";
import type { Workspace } from "../data/workspace.js";

export function mount(workspace: Workspace, page: () => ComponentChild): void {
  workspace.onChange = () => render(page(), document.body);
  addEventListener("beforeunload", (event) => {
    if (workspace.edits.areUnsaved) event.preventDefault();
  });
}
