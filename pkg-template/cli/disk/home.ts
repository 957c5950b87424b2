import { homedir } from "node:os";

/** A shell leaves the `~` in `--org=~/x` or in quotes as it is, and so does a hook's runner. */
export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());
