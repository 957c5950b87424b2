import { useLayoutEffect, useState } from "preact/hooks";
import type { Kind } from "../../data/local/kinds.js";
import { droppedFolder, pickedFolder } from "../../data/local/reading.js";
import { Usage } from "../../data/local/usage.js";
import type { LocalWorkspace } from "../../data/local/workspace.js";

const LABELS: Record<Kind, string> = {
  organization: "Organization file",
  records: "Usage records",
  lineages: "Key lineages",
};

const namesOf = (sources: { name: string }[] = []) => sources.map(({ name }) => name).join(", ");

/** A picker for each input. Files and folders may also be dropped anywhere on the page. */
export function Sources({ workspace }: { workspace: LocalWorkspace }) {
  const isDragging = useDrops(workspace);
  // To a page, an empty folder and a cancelled choice are the same event.
  const [wasEmpty, setEmpty] = useState(false);
  const { usage, edits, lineages } = workspace;
  const picked = (take: (files: File[]) => void) => (event: Event) => {
    const input = event.currentTarget as HTMLInputElement;
    setEmpty(false);
    take([...(input.files ?? [])]);
    // Otherwise the same file, once mended, could not be picked again.
    input.value = "";
  };
  const open = (kind: Kind, files: File[]) => {
    if (!files[0]) return;
    if (kind === "records") workspace.openUsage(new Usage(files, []));
    else if (kind === "lineages") workspace.openLineages(files[0]);
    else workspace.openOrganization(files[0]);
  };
  const status = (kind: Kind) => {
    if (workspace.faults.has(kind)) return "Could not be read";
    if (workspace.isSample(kind)) return "Sample. Replace…";
    const names = { organization: edits.file.name, records: namesOf(usage?.files) };
    return (kind === "lineages" ? lineages?.name : names[kind]) || "Choose a file…";
  };
  const folders = namesOf(usage?.folders);

  return (
    <section class={isDragging ? "sources dragging" : "sources"} aria-label="Your files">
      {(Object.keys(LABELS) as Kind[]).map((kind) => (
        <label key={kind} class={workspace.faults.has(kind) ? "source failed" : "source"}>
          <input
            type="file"
            multiple={kind === "records"}
            onChange={picked((files) => open(kind, files))}
          />
          {LABELS[kind]} <small>{status(kind)}</small>
        </label>
      ))}
      <label class="source">
        <input
          type="file"
          {...{ webkitdirectory: true, oncancel: () => setEmpty(true) }}
          onChange={picked((files) => workspace.openUsage(new Usage([], [pickedFolder(files)])))}
        />
        Claude Code{" "}
        <small>{folders ? `${folders}, for ${usage?.account}` : "Choose a folder…"}</small>
      </label>
      {wasEmpty && (
        <p class="notice" role="status">
          Nothing was opened: no folder was chosen, or it is empty. Claude Code's is usually{" "}
          <code>~/.claude</code>.
        </p>
      )}
    </section>
  );
}

function useDrops(workspace: LocalWorkspace): boolean {
  const [isDragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    document.ondragover = (event) => {
      event.preventDefault();
      setDragging(true);
    };
    document.ondragleave = () => setDragging(false);
    document.ondrop = (event) => {
      event.preventDefault();
      setDragging(false);
      const items = [...(event.dataTransfer?.items ?? [])];
      const dropped = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
      workspace.drop(
        dropped.flatMap(([entry, file]) => (file && !entry?.isDirectory ? file : [])),
        dropped.flatMap(([entry]) => (entry?.isDirectory ? droppedFolder(entry) : [])),
      );
    };
  }, [workspace]);
  return isDragging;
}
