import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import {
  type ApplyWorkspaceEditResult,
  CreateFile,
  RenameFile,
  TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { whyDamaged, whyNewFileDamaged } from "./encoding";
import { showWarning } from "./messages";
import { isReadOnly } from "./read-only";
import { isOnScreen, openDocument, tabsOf } from "./tabs";

// How often a save is tried while an auto-save is in its way, and the pause between the tries.
const saveAttempts = 10;
const saveRetryMs = 200;

/** A file that is saved once an edit has changed its text. */
interface FileToSave {
  /** Its name before the edit. */
  oldUri: vscode.Uri;
  /** Its name after the edit. */
  uri: vscode.Uri;
  /** Whether the edit creates it. */
  isNew: boolean;
  /** All the text that the edit puts into it. */
  inserted: string;
}

/**
 * Applies an edit of the server's, and saves its files so that the disk never holds half of it. Two things stay
 * unsaved: a file that had the user's own unsaved changes, and an edit within one file on the screen, which is like typing.
 * The whole edit is refused if a file is read-only, or a save would damage it.
 */
export async function applyAndSave(
  edit: WorkspaceEdit,
  apply: () => Promise<ApplyWorkspaceEditResult>,
): Promise<ApplyWorkspaceEditResult> {
  const files = filesToSave(edit);
  const failureReason = whyReadOnly(edit) ?? (await Promise.all(files.map(whyRefused))).find(Boolean);
  if (failureReason) {
    return { applied: false, failureReason };
  }
  const result = await apply();
  if (result.applied) {
    await restoreLineEnds(files.filter(({ isNew }) => isNew));
    await save(files.flatMap(({ uri }) => openDocument(uri) ?? []).filter(({ isDirty }) => isDirty));
  }
  return result;
}

function filesToSave({ documentChanges: steps = [] }: WorkspaceEdit): FileToSave[] {
  const [first] = steps;
  if (steps.length === 1 && TextDocumentEdit.is(first) && isOnScreen(vscode.Uri.parse(first.textDocument.uri))) {
    return [];
  }
  const newNames = new Map(steps.filter(RenameFile.is).map(({ oldUri, newUri }) => [oldUri, newUri]));
  const created = new Set(steps.filter(CreateFile.is).map(({ uri }) => uri));
  return steps
    .filter(TextDocumentEdit.is)
    .map(({ textDocument: { uri }, edits }) => ({
      oldUri: vscode.Uri.parse(uri),
      uri: vscode.Uri.parse(newNames.get(uri) ?? uri),
      isNew: created.has(uri),
      inserted: edits.map((edit) => ("newText" in edit ? edit.newText : "")).join(""),
    }))
    .filter(({ oldUri, isNew }) => oldUri.scheme === "file" && (isNew || !openDocument(oldUri)?.isDirty));
}

/** Returns the cause and the remedy, if the edit changes the text of a read-only file. */
function whyReadOnly({ documentChanges: steps = [] }: WorkspaceEdit): string | undefined {
  const edited = steps.filter(TextDocumentEdit.is).map(({ textDocument }) => vscode.Uri.parse(textDocument.uri));
  const uri = edited.filter(({ scheme }) => scheme === "file").find(isReadOnly);
  return (
    uri && `${vscode.workspace.asRelativePath(uri)} is read-only; take it out of the setting files.readonlyInclude`
  );
}

/** Returns the cause and the remedy, if VS Code cannot be trusted to save the file. */
async function whyRefused({ oldUri, isNew, inserted }: FileToSave): Promise<string | undefined> {
  const cause = isNew ? whyNewFileDamaged(oldUri, inserted) : await whyDamaged(oldUri, inserted);
  const path = vscode.workspace.asRelativePath(oldUri);
  return cause && `${path} ${cause}; close the edit's files, so that fixpack can write them itself`;
}

/** Gives new files the line ends that the edit has. VS Code has converted them to those of its settings. */
async function restoreLineEnds(files: FileToSave[]): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  for (const { uri, inserted } of files) {
    const lineEnd = inserted.includes("\r\n") ? vscode.EndOfLine.CRLF : vscode.EndOfLine.LF;
    if (openDocument(uri)?.eol !== lineEnd) {
      edit.set(uri, [vscode.TextEdit.setEndOfLine(lineEnd)]);
    }
  }
  if (edit.size > 0) {
    await vscode.workspace.applyEdit(edit);
  }
}

async function save(documents: vscode.TextDocument[]): Promise<void> {
  const withHooks = documents.filter(hasSaveHooks);
  const plain = documents.filter((document) => !withHooks.includes(document));
  await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Saving fixpack's edit" }, () =>
    Promise.all([saveWithoutHooks(withHooks), ...plain.map((document) => document.save())]),
  );
  const unsaved = documents
    .filter(({ uri }) => openDocument(uri)?.isDirty)
    .map(({ uri }) => vscode.workspace.asRelativePath(uri));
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
  const withoutTab = documents.map(({ uri }) => uri).filter((uri) => tabsOf(uri).length === 0);
  // The active one goes first, or auto-save would run the hooks on it as it loses the focus.
  const ordered = documents.toSorted((a, b) => Number(b === active?.document) - Number(a === active?.document));
  const turns = ordered.map((document) => ({ uri: document.uri, reviewed: document.getText() }));
  for (const { uri, reviewed } of turns) {
    const viewColumn = tabsOf(uri)[0]?.group.viewColumn;
    const { document } = await vscode.window.showTextDocument(uri, { viewColumn, preview: false });
    await saveAsReviewed(document, reviewed);
  }
  await vscode.window.tabGroups.close(withoutTab.filter((uri) => !openDocument(uri)?.isDirty).flatMap(tabsOf));
  if (active && tabsOf(active.document.uri).length > 0) {
    await vscode.window.showTextDocument(active.document, active.viewColumn);
  }
}

/**
 * Saves the active document without hooks. A timed auto-save may have trimmed it while it waited for its turn, which
 * is put right. VS Code also ignores a save while the hooks of an auto-save run, so this can take several attempts.
 */
async function saveAsReviewed(document: vscode.TextDocument, reviewed: string): Promise<void> {
  // The user may click another tab meanwhile.
  for (let attempt = 0; attempt < saveAttempts && vscode.window.activeTextEditor?.document === document; attempt++) {
    await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
    if (document.isDirty) {
      await pause(saveRetryMs);
    } else if (isTrimmed(document.getText(), reviewed)) {
      const edit = new vscode.WorkspaceEdit();
      edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), reviewed);
      await vscode.workspace.applyEdit(edit);
    } else {
      return;
    }
  }
}

/** Reports whether a text differs from the reviewed one only in trailing white space. Any other difference is typing. */
function isTrimmed(text: string, reviewed: string): boolean {
  const trim = (whole: string) =>
    whole
      .split("\n")
      .map((line) => line.trimEnd())
      .join("\n")
      .trimEnd();
  return text !== reviewed && trim(text) === trim(reviewed);
}
