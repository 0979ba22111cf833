// What the extension and the server say to each other beyond LSP, as docs/server-commands.md describes it.
import { type DiagnosticSeverity, NotificationType, NotificationType0, RequestType } from "vscode-languageclient/node";
import type { Command, MessageType, Range } from "vscode-languageclient/node";

/** The server's commands that the extension calls. Of those with an `unknown` result, the server tells the outcome. */
export interface Commands {
  "fixpack.applyPatch": {
    argument: { patch: string; uri?: string; review: ReviewMode };
    result: unknown;
  };
  "fixpack.applyPlans": {
    argument: { plans: Target[]; newOnly?: boolean; checks: boolean; review: ReviewMode };
    result: unknown;
  };
  "fixpack.applyWithChecks": {
    argument: { project: boolean; uri?: string; review: ReviewMode };
    result: unknown;
  };
  "fixpack.fixFile": {
    argument: { uri: string };
    result: unknown;
  };
  "fixpack.revert": {
    argument: { uri?: string; journal?: string; review: ReviewMode };
    result: unknown;
  };
  "fixpack.skipPacks": {
    argument: { packs: Target[]; newOnly?: boolean };
    result: unknown;
  };
  "fixpack.unskip": {
    argument: { uri: string; ids: string[] };
    result: unknown;
  };
  "fixpack.suggestAnchors": {
    argument: { request: string; uri?: string };
    result: { suggestions: Suggestion[]; notices?: string[] };
  };
  "fixpack.fixPacket": {
    argument: { write: true; uri?: string };
    result: { uri: string; violations: number };
  };
  "fixpack.toggleCompact": {
    argument: Record<string, never>;
    result: { compact: boolean };
  };
  "fixpack.projects": {
    argument: Record<string, never>;
    result: { projects?: Project[] };
  };
  "fixpack.list": {
    argument: { newOnly?: boolean; groupBy?: "file" | "rule"; group?: string; limit: number; wait?: boolean };
    result: List;
  };
  "fixpack.skipped": {
    argument: Record<string, never>;
    result: { skipped?: SkippedPack[] };
  };
  "fixpack.journal": {
    argument: Record<string, never>;
    result: { runs?: Run[] };
  };
}

/** Asks the user about a change that has not been written. */
export const reviewRequest = new RequestType<Review, { accepted: boolean }, void>("fixpack/review");

/** Takes the place of `window/showMessage`. */
export const messageNotification = new NotificationType<ServerMessage>("fixpack/message");

/** Says that the projects, findings, skipped packs or journal may have changed. */
export const listChangedNotification = new NotificationType0("fixpack/listChanged");

/** When a change is reviewed: always, or only if one of its files is not on the screen. */
export type ReviewMode = "always" | "hidden";

/** A change for the user to accept or discard. */
export interface Review {
  /** What the change does, in one line. */
  title: string;
  /** The label of the button that accepts it. */
  accept: string;
  /** Whether it is accepted unseen if all its files are on the screen. */
  unlessVisible?: boolean;
  /** What the user should know before deciding. */
  warnings?: string[];
  /** Each file with its whole text before and after. */
  files?: (ChangedFile & { before?: string; after?: string })[];
  /** The same as a unified diff. */
  diff?: string;
}

/** A file that an edit changes. */
export interface ChangedFile extends ProjectFile {
  /** What is done to it. */
  action: "update" | "add" | "delete" | "move";
  /** The path that it had before a move. */
  movedFrom?: string;
}

/** A file of a project. */
export interface ProjectFile {
  /** Its URI. */
  uri: string;
  /** Its path from the project's root. */
  path: string;
}

/** One sentence for the user, and what its buttons show or do. */
export interface ServerMessage {
  /** Whether it is an error, a warning or information. */
  type: MessageType;
  /** The sentence. */
  message: string;
  /** Several lines of plain text that explain it. */
  details?: string;
  /** What an edit changed, each file with its first changed line, counted from 0. */
  files?: (ChangedFile & { line?: number })[];
  /** Commands of the server that the user may want next. */
  actions?: Command[];
  /** A refused patch that is in no document. */
  patch?: string;
  /** The URI of the root that the patch was meant for. */
  root?: string;
}

/** A pack, plan or finding in a file. */
export interface Target {
  /** The file's URI. */
  uri: string;
  /** The ID that the list gave it. */
  id: string;
}

/** The project of a workspace folder. */
export interface Project {
  /** The URI of its root. */
  uri: string;
  /** Its name for the user. */
  name: string;
  /** The URI of its policy, if it has one. */
  policy?: string;
  /** Whether its policy has checks. */
  hasChecks?: boolean;
}

/** The findings of the workspace or of one group, best R* first. */
export interface List {
  /** The packs and findings, unless groups were asked for. */
  items?: Item[];
  /** The files or rules, if they were asked for. */
  groups?: Group[];
  /** How many items or groups are beyond the limit. */
  more?: number;
  /** How many findings the whole list has. */
  findings?: number;
  /** Whether old findings are left out. */
  newOnly?: boolean;
  /** Whether a scan is still adding to the list. */
  scanning?: boolean;
  /** What could not be checked. */
  notices?: string[];
}

/** The findings of one file or rule. */
export interface Group {
  /** The value of `group` that lists its items. */
  key: string;
  /** The file's path or the rule's ID. */
  label: string;
  /** The file's URI. */
  uri?: string;
  /** How many findings it has. */
  findings: number;
  /** The best score among them. */
  rStar: number;
}

/** A pack or a finding. */
export interface Item extends ProjectFile {
  /** The ID by which it is skipped. */
  id: string;
  /** Which of the two it is. */
  kind: "pack" | "finding";
  /** A pack's recipe, or a finding's message. */
  title: string;
  /** A finding's rule. */
  rule?: string;
  /** The class or function around it, as `Class.method`. */
  scope?: string;
  /** Where it is in its file. */
  range: Range;
  /** The severity of its diagnostic. */
  severity: DiagnosticSeverity;
  /** Its score. */
  rStar: number;
  /** What follows from the score. */
  decision: "AUTO" | "SUGGEST" | "SKIP";
  /** The ID by which it is applied, if it has a fix. */
  plan?: string;
  /** Whether it can go on the skiplist. */
  canSkip?: boolean;
  /** A pack's findings. */
  members?: Item[];
}

/** An entry of a skiplist. */
export interface SkippedPack {
  /** The URI of its project's root. */
  root: string;
  /** The ID by which it is unskipped. */
  id: string;
  /** The pack's recipe. */
  recipe: string;
  /** The file, class or function that the pack is in. */
  context: string;
  /** How it came to be skipped. */
  reason: "skipped" | "reverted";
  /** The URI of its file. */
  uri?: string;
}

/** An entry of a journal. */
export interface Run {
  /** The URI of its project's root. */
  root: string;
  /** The ID by which it is reverted. */
  id: string;
  /** When it was made, as in RFC 3339. */
  time: string;
  /** What it did, in one line. */
  title: string;
  /** The files that it changed. */
  files?: ProjectFile[];
  /** Whether it is still there to be undone. */
  canRevert?: boolean;
}

/** An anchor that fits a request. */
export interface Suggestion {
  /** The URI of the anchor's file. */
  uri: string;
  /** The same file's path from the project's root. */
  file: string;
  /** The anchor's name. */
  anchor: string;
  /** Its class or function, as `Class.method`. It is empty for a whole file. */
  scope?: string;
  /** The anchor's first line, counted from 1. */
  line: number;
  /** Whether it covers the file's other anchors. */
  wrapper?: boolean;
}
