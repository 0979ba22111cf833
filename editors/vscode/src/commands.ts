import * as vscode from "vscode";
import { showError, showInfo } from "./messages";
import { activeUri, type Server } from "./server";

export async function fixAll(server: Server): Promise<void> {
  await server.ready();
  await vscode.commands.executeCommand("editor.action.codeAction", { kind: "source.fixAll.fixpack", apply: "first" });
}

/** The server shows the progress and the result itself, as it does for the lens. */
export async function applyWithChecks(server: Server, { project }: { project: boolean }): Promise<void> {
  await server.execute("fixpack.applyWithChecks", { project, uri: activeUri() });
}

export async function writeFixPacket(server: Server): Promise<void> {
  const { uri, violations } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Writing the Fix Packet" },
    () => server.execute("fixpack.fixPacket", { write: true, uri: activeUri() }),
  );
  await vscode.window.showTextDocument(vscode.Uri.parse(uri));
  showInfo(`The Fix Packet lists ${violations} ${violations === 1 ? "violation" : "violations"}.`);
}

export async function revertLast(server: Server): Promise<void> {
  const { success, message } = await server.execute("fixpack.revert", { uri: activeUri() });
  (success ? showInfo : showError)(message);
}

export async function toggleCompactView(server: Server): Promise<void> {
  const { compact } = await server.execute("fixpack.toggleCompact", {});
  showInfo(`Compact blocks are now shown ${compact ? "as written" : "as SEARCH/REPLACE"}.`);
}
