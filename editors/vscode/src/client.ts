import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import {
  type ApplyWorkspaceEditParams,
  type ApplyWorkspaceEditRequest,
  type ApplyWorkspaceEditResult,
  CancellationToken,
  CloseAction,
  ErrorAction,
  LanguageClient,
  type InitializeParams,
  Message,
  ShowMessageNotification,
} from "vscode-languageclient/node";
import { messageNotification, type ServerMessage } from "./protocol";
import { applyAndSave } from "./save";
import { withoutLinks } from "./words";

// The settings that the server is sent. A workspace can put any other key under `fixpack`, also in Restricted Mode.
const serverSettings = [
  "fixOnSave",
  "hideDiagnostics",
  "languages",
  "logLevel",
  "patchFormat",
  "policy",
  "workspaceDiagnostics",
];

/** What a client tells its owner. */
export interface Listener {
  /** Is called with each message for the user. */
  onMessage(message: ServerMessage): void;
  /** Is called if the server ends without being asked to. */
  onCrash(): void;
}

/**
 * The connection to one server process. The library's own restarts and pop-up errors are turned off,
 * because its messages do not tell the user what to do. The Server class handles both.
 */
export class Client extends LanguageClient {
  /** Settles when the latest edit has been applied and saved. */
  private lastEdit: Promise<unknown> = Promise.resolve();

  constructor(command: string, log: vscode.LogOutputChannel, listener: Listener) {
    const restricted = !vscode.workspace.isTrusted;
    // A repository's own configuration can make git run programs, so in an untrusted
    // workspace the server gets an empty PATH and cannot find git.
    const env = restricted ? { ...process.env, PATH: "" } : process.env;
    super(
      "fixpack",
      { command, args: ["serve"], options: { env } },
      {
        // Every language is synced: a patch may edit any file, and must be placed in its unsaved text.
        // Naming the schemes keeps out notebook cells and the old side of a diff, which are not whole files.
        documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
        initializationOptions: () => ({ ...settings(), restricted }),
        middleware: {
          handleWorkDoneProgress: (token, progress, next) => {
            // The message can name a check or a file. It is changed in place, since the library ignores a copy.
            progress.message &&= withoutLinks(progress.message);
            next(token, progress);
          },
          workspace: {
            configuration: ({ items }) => items.map(settings),
            handleApplyEdit: (params, next) => this.queueEdit(params, next),
          },
        },
        connectionOptions: {
          messageStrategy: {
            handleMessage: (message, next) => {
              if (isForUser(message)) {
                // The server reports an edit as soon as it sees the new text, which may be before that is saved.
                void this.lastEdit.then(() => {
                  listener.onMessage(message.params);
                });
                return undefined;
              }
              return next(message);
            },
          },
        },
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue }),
          closed: () => {
            listener.onCrash();
            return { action: CloseAction.DoNotRestart, message: "The server ended unexpectedly." };
          },
        },
        outputChannel: log,
        // The library would label every line of the server's log an error.
        stdioOptions: { stdout: copyLines, stderr: copyLines },
      },
    );
  }

  /** Tells the server that this client shows reviews, and messages with buttons. */
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { fixpack: { review: true, messages: true } };
  }

  /** Logs an error without showing a notification. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  /** Applies and saves one edit at a time, since saving can change the active editor. */
  private queueEdit(
    params: ApplyWorkspaceEditParams,
    next: ApplyWorkspaceEditRequest.HandlerSignature,
  ): Promise<ApplyWorkspaceEditResult> {
    const apply = async () => (await next(params, CancellationToken.None)) as ApplyWorkspaceEditResult;
    const result = this.lastEdit.then(() => applyAndSave(params.edit, apply));
    this.lastEdit = result.catch(() => undefined); // the server is told of the error
    return result;
  }
}

/** Returns the user's `fixpack.*` settings, in the form that the server takes. */
export function settings(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("fixpack");
  return Object.fromEntries(serverSettings.map((key) => [key, configuration.get(key)]));
}

/**
 * Reports whether a message is one to show. These are taken off the wire, because the library
 * installs no handler of ours until the server has started, and would show a policy's text as links.
 */
function isForUser(message: Message): message is Message & { params: ServerMessage } {
  const methods: string[] = [messageNotification.method, ShowMessageNotification.type.method];
  return Message.isNotification(message) && methods.includes(message.method);
}

function copyLines(input: Readable, log: vscode.LogOutputChannel): void {
  createInterface({ input }).on("line", (line) => {
    log.info(line);
  });
}
