// The commands of the palette. For those that edit, the server asks for any review and tells the outcome.
import * as vscode from "vscode";
import { showError, showInfo } from "./messages";
import type { Server } from "./server";
import { count } from "./words";

/** Applies the active file's fixes that are decided AUTO. */
export async function fixAll(server: Server): Promise<void> {
  await server.execute("fixpack.fixFile", { uri: activeDocument() });
}

/** Applies the active file's plans that pass the policy's checks. */
export async function verifyFile(server: Server): Promise<void> {
  await server.execute("fixpack.applyWithChecks", { project: false, uri: activeDocument(), review: "hidden" });
}

/** Applies the project's plans that pass the policy's checks. */
export async function verifyProject(server: Server, uri: string | undefined): Promise<void> {
  await server.execute("fixpack.applyWithChecks", { project: true, uri, review: "hidden" });
}

/** Shows what the patch on the clipboard would change, and applies it if the user agrees. */
export async function applyClipboardPatch(server: Server, uri: string | undefined): Promise<void> {
  const patch = await vscode.env.clipboard.readText();
  if (patch.trim() === "") {
    showError("The clipboard is empty. Copy a patch, or a whole chat answer that holds one.");
    return;
  }
  await server.execute("fixpack.applyPatch", { patch, uri, review: "always" });
}

/** Writes the project's Fix Packet, and opens it. */
export async function writeFixPacket(server: Server, uri: string | undefined): Promise<void> {
  const packet = await server.execute("fixpack.fixPacket", { write: true, uri });
  await vscode.window.showTextDocument(vscode.Uri.parse(packet.uri));
  showInfo(`The Fix Packet lists ${count(packet.violations, "violation")}.`);
}

/** Shows what undoing the journal's latest entry would change, and undoes it if the user agrees. */
export async function revertLast(server: Server, uri: string | undefined): Promise<void> {
  await server.execute("fixpack.revert", { uri, review: "always" });
}

/** Switches how a patch's compact blocks are shown. */
export async function toggleCompactView(server: Server): Promise<void> {
  const { compact } = await server.execute("fixpack.toggleCompact", {});
  showInfo(`Compact blocks are now shown ${compact ? "as written" : "as SEARCH/REPLACE"}.`);
}

/** Opens the walkthrough. */
export async function getStarted(): Promise<void> {
  // VS Code reads extensions' walkthroughs only once its Welcome page has been open. Until then it shows its own.
  await vscode.commands.executeCommand("workbench.action.openWalkthrough");
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", "fixpack.fixpack#start");
}

/** Returns the URI of the document that "this file" means. */
function activeDocument(): string {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme !== "file" && uri?.scheme !== "untitled") {
    throw new Error("The active tab is not a file. Open the file to fix first.");
  }
  return uri.toString();
}
