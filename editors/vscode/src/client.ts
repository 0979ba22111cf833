import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, type ErrorHandler, LanguageClient } from "vscode-languageclient/node";

// Every language is synced: a patch may edit any file, and must be placed in its unsaved text.
// Naming the schemes keeps out notebook cells and the old side of a diff, which are not whole files to fix.
const documentSelector = [{ scheme: "file" }, { scheme: "untitled" }];

const crashLimit = 3;
const crashWindowMs = 3 * 60 * 1000;

/** Makes a client for the server at `command`. It restarts a crashed server, and calls `onGiveUp` if that keeps happening. */
export function createClient(command: string, log: vscode.LogOutputChannel, onGiveUp: () => void): LanguageClient {
  // A repository's own configuration can make git run programs, so an untrusted one gets no git.
  const env = vscode.workspace.isTrusted ? process.env : { ...process.env, PATH: "" };
  return new LanguageClient(
    "fixpack",
    "fixpack",
    { command, args: ["serve"], options: { env } },
    {
      documentSelector,
      outputChannel: log,
      initializationOptions: settings,
      errorHandler: restartUnlessLooping(onGiveUp),
      // The library would label every line of the server's log an error.
      stdioOptions: { stdout: copyLines, stderr: copyLines },
    },
  );
}

export function settings(): unknown {
  return vscode.workspace.getConfiguration().get("fixpack");
}

function copyLines(input: Readable, log: vscode.LogOutputChannel): void {
  createInterface({ input }).on("line", (line) => {
    log.info(line);
  });
}

function restartUnlessLooping(onGiveUp: () => void): ErrorHandler {
  let crashes: number[] = [];
  return {
    error: () => ({ action: ErrorAction.Continue, handled: true }),
    closed: () => {
      const now = Date.now();
      crashes = [...crashes.filter((time) => now - time < crashWindowMs), now];
      if (crashes.length < crashLimit) {
        return { action: CloseAction.Restart, handled: true };
      }
      onGiveUp();
      return { action: CloseAction.DoNotRestart, handled: true };
    },
  };
}
