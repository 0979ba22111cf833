import * as vscode from "vscode";

/** Returns the tabs of every editor group. */
export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** Returns the tabs that have this document open as plain text. */
export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  return allTabs().filter(({ input }) => input instanceof vscode.TabInputText && sameUri(input.uri, uri));
}

/** Reports whether an editor shows this document now. */
export function isOnScreen(uri: vscode.Uri): boolean {
  return vscode.window.visibleTextEditors.some(({ document }) => sameUri(document.uri, uri));
}

/** Returns the document that VS Code holds of a file, with or without a tab. */
export function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => sameUri(document.uri, uri));
}

/** Opens a file with the cursor at the start of a line, counted from 0. */
export async function openAt(uri: string, line: number): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection: new vscode.Range(line, 0, line, 0) });
}

/** Compares two URIs, however each was spelled. */
export function sameUri(a: vscode.Uri, b: vscode.Uri): boolean {
  return a.toString() === b.toString();
}
