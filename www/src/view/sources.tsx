import { useEffect, useState } from "preact/hooks";
import { filesIn, type Kind, kindOf } from "../data/reading.js";
import type { Workspace } from "../data/workspace.js";

const LABELS: Record<Kind, string> = {
  organization: "Organization file",
  records: "Usage records",
  lineages: "Key lineages",
};

/** A picker for each input. Files and folders may also be dropped anywhere on the page. */
export function Sources({ workspace }: { workspace: Workspace }) {
  const isDragging = useDrops(workspace);
  const hasFolder = workspace.records?.folder !== undefined;
  const picked = (take: (files: File[]) => void) => (event: Event) => {
    const input = event.currentTarget as HTMLInputElement;
    if (input.files?.length) take([...input.files]);
    // Otherwise the same file, once mended, could not be picked again.
    input.value = "";
  };
  const status = (kind: Kind) => {
    if (workspace.faults.has(kind)) return "Could not be read";
    if (workspace.isSample(kind)) return "Sample. Replace…";
    return (
      (kind === "records" && hasFolder ? undefined : workspace[kind]?.name) ?? "Choose a file…"
    );
  };
  const openFolder = (files: File[]) =>
    workspace.openFolder(files.map((file) => ({ path: file.webkitRelativePath, file })));

  return (
    <section class={isDragging ? "sources dragging" : "sources"} aria-label="Your files">
      {(Object.keys(LABELS) as Kind[]).map((kind) => (
        <label key={kind} class={workspace.faults.has(kind) ? "source failed" : "source"}>
          <input type="file" onChange={picked(([file]) => workspace.open(kind, file as File))} />
          {LABELS[kind]} <small>{status(kind)}</small>
        </label>
      ))}
      <label class="source">
        <input type="file" {...{ webkitdirectory: true }} onChange={picked(openFolder)} />
        Claude Code <small>{hasFolder ? workspace.records?.name : "Choose a folder…"}</small>
      </label>
    </section>
  );
}

function useDrops(workspace: Workspace): boolean {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    document.ondragover = (event) => {
      event.preventDefault();
      setDragging(true);
    };
    document.ondragleave = () => setDragging(false);
    document.ondrop = async (event) => {
      event.preventDefault();
      setDragging(false);
      // The items can be read only until the first await.
      const items = [...(event.dataTransfer?.items ?? [])];
      const dropped = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
      for (const [entry, file] of dropped) {
        if (entry?.isDirectory) workspace.openFolder(filesIn(entry));
        else if (file) workspace.open(await kindOf(file), file);
      }
    };
  }, [workspace]);
  return isDragging;
}
