import { level } from "../../document/levels.js";
import type { Settings } from "../../types.js";
import { changeJsonFile } from "../disk/change-json-file.js";
import { print } from "../output/terminal.js";
import { Inputs, type Options } from "../sources/inputs.js";

export interface EditOptions extends Options {
  revision?: string;
}

/** Gives the new revision. `first` is the document to start from if there is no file yet. */
export async function editOrganization(
  options: EditOptions,
  edit: (inputs: Inputs) => Promise<Settings>,
  first?: Settings,
): Promise<string> {
  const { file, revision, isCreated } = await changeJsonFile<Settings>(
    options.org,
    (organization) => {
      const inputs = new Inputs(options, organization);
      // Only the top is checked, since `disable` must work whatever is wrong with the quotas.
      inputs.located(() => level(organization.value, "settings"));
      return edit(inputs);
    },
    { revision: options.revision, first },
  );
  if (isCreated) print(`Created ${file}`);
  return revision;
}
