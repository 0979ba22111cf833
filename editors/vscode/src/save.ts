import * as vscode from "vscode";
import {
  type ApplyWorkspaceEditResult,
  CreateFile,
  RenameFile,
  TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { showWarning } from "./messages";
import { isOnScreen, sameUri, tabsOf } from "./tabs";

/**
 * Applies an edit of the server's, and saves its files so that the disk never holds half of it. Two things stay
 * unsaved: a file that had the user's own unsaved changes, and an edit within one file on the screen, which is like typing.
 */
export async function applyAndSave(
  edit: WorkspaceEdit,
  apply: () => Promise<ApplyWorkspaceEditResult>,
): Promise<ApplyWorkspaceEditResult> {
  const toSave = filesToSave(edit);
  const result = await apply();
  if (result.applied) {
    await save(toSave.flatMap((uri) => unsavedDocument(uri) ?? []));
  }
  return result;
}

/** Returns the files to save after the edit, by the names that they will then have. */
function filesToSave({ documentChanges: steps = [] }: WorkspaceEdit): vscode.Uri[] {
  const [first] = steps;
  if (steps.length === 1 && TextDocumentEdit.is(first) && isOnScreen(vscode.Uri.parse(first.textDocument.uri))) {
    return [];
  }
  const newNames = new Map(steps.filter(RenameFile.is).map(({ oldUri, newUri }) => [oldUri, newUri]));
  const created = new Set(steps.filter(CreateFile.is).map(({ uri }) => uri));
  const edited = new Set(steps.filter(TextDocumentEdit.is).map(({ textDocument }) => textDocument.uri));
  return [...edited]
    .filter((uri) => created.has(uri) || !unsavedDocument(vscode.Uri.parse(uri)))
    .map((uri) => vscode.Uri.parse(newNames.get(uri) ?? uri))
    .filter(({ scheme }) => scheme === "file");
}

function unsavedDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.isDirty && sameUri(document.uri, uri));
}

async function save(documents: vscode.TextDocument[]): Promise<void> {
  const withHooks = documents.filter(hasSaveHooks);
  const plain = documents.filter((document) => !withHooks.includes(document));
  await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Saving fixpack's edit" }, () =>
    Promise.all([saveWithoutHooks(withHooks), ...plain.map((document) => document.save())]),
  );
  const unsaved = documents.filter(({ isDirty }) => isDirty).map(({ uri }) => vscode.workspace.asRelativePath(uri));
  if (unsaved.length > 0) {
    showWarning(`The edit is still unsaved in ${unsaved.join(", ")}.`);
  }
}

/** Reports whether a normal save could change the document in ways that no review has shown. */
function hasSaveHooks(document: vscode.TextDocument): boolean {
  const settings = vscode.workspace.getConfiguration(undefined, document);
  const switches = [
    "editor.formatOnSave",
    "files.insertFinalNewline",
    "files.trimFinalNewlines",
    "files.trimTrailingWhitespace",
  ];
  const actions = Object.keys(settings.get<object | null>("editor.codeActionsOnSave") ?? {});
  return actions.length > 0 || switches.some((name) => settings.get(name));
}

/** VS Code skips the hooks only for the active editor, so each document takes a turn at being that. */
async function saveWithoutHooks(documents: vscode.TextDocument[]): Promise<void> {
  if (documents.length === 0) {
    return;
  }
  const active = vscode.window.activeTextEditor;
  const withoutTab = documents.filter(({ uri }) => tabsOf(uri).length === 0);
  for (const document of documents) {
    const viewColumn = tabsOf(document.uri)[0]?.group.viewColumn;
    await vscode.window.showTextDocument(document, { viewColumn, preview: false });
    // The user may have clicked another tab meanwhile.
    if (vscode.window.activeTextEditor?.document === document) {
      await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
    }
  }
  await vscode.window.tabGroups.close(withoutTab.flatMap(({ uri, isDirty }) => (isDirty ? [] : tabsOf(uri))));
  if (active && tabsOf(active.document.uri).length > 0) {
    await vscode.window.showTextDocument(active.document, active.viewColumn);
  }
}
