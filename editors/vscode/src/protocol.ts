/** The server's commands that the extension calls, as docs/server.md describes them. */
export interface Commands {
  "fixpack.applyPatch": {
    argument: { patch: string; uri?: string; dryRun?: boolean };
    result: Outcome & { warnings: string[]; diff: string; error?: { message: string } };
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

export interface Suggestion {
  uri: string;
  file: string;
  anchor: string;
  /** Counted from 1. */
  line: number;
  rationale: string[];
}
