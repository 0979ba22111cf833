// Runs the real `ruff server` beside fixpack, on one file only so that the other tests see fixpack alone.
import { LanguageClient } from "vscode-languageclient/node";

const client = new LanguageClient(
  "ruff",
  { command: process.env.RUFF_FOR_TESTS ?? "ruff", args: ["server"] },
  { documentSelector: [{ scheme: "file", pattern: "**/both.py" }] },
);

export const activate = (): Promise<void> => client.start();
export const deactivate = (): Promise<void> => client.stop();
