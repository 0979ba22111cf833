import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";
import type { Documents } from "./documents";
import { type Buttons, showError, showInfo, showWarning } from "./messages";
import type { ChangedFile, ServerMessage } from "./protocol";
import { openAt, sameUri } from "./tabs";
import { withoutIcons } from "./words";

/** Shows the server's sentence, with a button for each thing that came with it. */
export function showServerMessage(
  { type, message, details, files = [], actions = [], patch, root }: ServerMessage,
  documents: Documents,
): void {
  const buttons: Buttons = {};
  if (files.length > 0) {
    buttons.Show = () => showFiles(files);
  }
  if (patch) {
    buttons["Edit Patch"] = () => editPatch(patch, root);
  }
  for (const action of actions) {
    // The client library registers each of the server's commands with VS Code.
    const args: unknown[] = action.arguments ?? [];
    buttons[action.title] = () => vscode.commands.executeCommand(action.command, ...args);
  }
  if (details) {
    buttons.Details = () => documents.show("Details", `${message}\n\n${details}`);
  }
  if (type === MessageType.Error) {
    showError(message, buttons);
  } else if (type === MessageType.Warning) {
    showWarning(message, buttons);
  } else {
    showInfo(message, buttons);
  }
}

/** Lists the files that an edit changed, and opens the chosen one at its first change. A single file just opens. */
async function showFiles(files: NonNullable<ServerMessage["files"]>): Promise<void> {
  const items = files.map((file) => ({
    label: withoutIcons(file.path),
    description: withoutIcons(describeAction(file)),
    file,
  }));
  const needsList = files.length > 1 || files[0]?.action === "delete";
  const picked = needsList ? await vscode.window.showQuickPick(items, { title: "Changed Files" }) : items[0];
  if (picked && picked.file.action !== "delete") {
    await openAt(picked.file.uri, picked.file.line ?? 0);
  }
}

function describeAction({ action, movedFrom = "" }: ChangedFile): string {
  return { update: "changed", add: "added", delete: "deleted", move: `moved from ${movedFrom}` }[action];
}

/** Once the patch is open as a document, each refused hunk gets a diagnostic, and some a quick fix. */
async function editPatch(patch: string, root: string | undefined): Promise<void> {
  // The server aims an unsaved patch at the first folder, unless its path is in another folder or repository.
  const firstFolder = vscode.workspace.workspaceFolders?.[0];
  const needsPath = root && !(firstFolder && sameUri(firstFolder.uri, vscode.Uri.parse(root)));
  const path = needsPath && vscode.Uri.joinPath(vscode.Uri.parse(root), `refused-patch-${Date.now()}`);
  const document = await (path
    ? vscode.workspace.openTextDocument(path.with({ scheme: "untitled" }))
    : vscode.workspace.openTextDocument({ language: "plaintext" }));
  await vscode.window.showTextDocument(document);
  // An editor that has just shown a read-only text, such as Details, offers no quick fixes until its language changes.
  await vscode.languages.setTextDocumentLanguage(document, "v4a");
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, new vscode.Position(0, 0), patch);
  await vscode.workspace.applyEdit(edit);
}
