/** The server's commands that the extension calls, as docs/server.md describes them. */
export interface Commands {
  "fixpack.applyPatch": {
    argument: { patch: string; uri?: string; dryRun?: boolean };
    result: Outcome & { warnings: string[]; diff: string; error?: { message: string } };
  };
  "fixpack.applyWithChecks": {
    argument: { project: boolean; uri?: string };
    result: Outcome;
  };
  "fixpack.suggestAnchors": {
    argument: { request: string; uri?: string };
    result: { suggestions: Suggestion[] };
  };
  "fixpack.fixPacket": {
    argument: { write: true; uri?: string };
    result: { uri: string; violations: number };
  };
  "fixpack.revert": {
    argument: { uri?: string };
    result: Outcome;
  };
  "fixpack.toggleCompact": {
    argument: Record<string, never>;
    result: { compact: boolean };
  };
}

interface Outcome {
  success: boolean;
  message: string;
}

/** An anchor that fits a request. */
export interface Suggestion {
  /** The URI of the anchor's file. */
  uri: string;
  /** The same file's path from the project's root. */
  file: string;
  /** The anchor's name. */
  anchor: string;
  /** The anchor's first line, counted from 1. */
  line: number;
  /** The reasons for its score. */
  rationale: string[];
}
