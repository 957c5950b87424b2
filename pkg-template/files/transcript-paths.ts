// Which files are Claude Code's transcripts.

/** The folder of a config folder that holds them, at any depth. */
export const PROJECTS = "projects";
export const CONFIG = ".claude";
/** The desktop app's folder of sessions. Each has a config folder of its own. */
export const DESKTOP_SESSIONS = "local-agent-mode-sessions";

export const isTranscriptName = (name: string): boolean => name.endsWith(".jsonl");

/**
 * The transcripts among a folder's files. Each `path` starts with the folder's own name and has `/`
 * between its parts, as a browser gives it. The folder may be a config folder, the one that holds
 * it, its `projects`, one project, or the desktop app's sessions.
 */
export function transcriptsAmong<File extends { path: string }>(files: readonly File[]): File[] {
  const named = files.filter(({ path }) => isTranscriptName(path));
  const under = (start: string) =>
    named.filter(({ path }) => path.startsWith(start, path.indexOf("/") + 1));
  const inSessions = named.filter(({ path }) => {
    const sessions = `/${path}`.indexOf(`/${DESKTOP_SESSIONS}/`);
    return sessions >= 0 && path.includes(`/${CONFIG}/${PROJECTS}/`, sessions);
  });
  const found = [under(`${PROJECTS}/`), [...under(`${CONFIG}/${PROJECTS}/`), ...inSessions]];
  const isWithinProjects = ({ path }: File) =>
    !path.startsWith(`${CONFIG}/`) &&
    !path.startsWith(`${DESKTOP_SESSIONS}/`) &&
    !path.includes(`/${PROJECTS}/`);
  return found.find((some) => some.length > 0) ?? named.filter(isWithinProjects);
}
