import * as vscode from "vscode";
import { showInfo } from "./messages";
import type { Suggestion } from "./protocol";
import { activeUri, type Server } from "./server";

/** Asks for a change in plain words, offers the places that fit it, and jumps to the chosen one. */
export async function findAnchor(server: Server): Promise<void> {
  const request = await vscode.window.showInputBox({
    title: "Find Anchor",
    prompt: "Describe the change, in English or Korean.",
    placeHolder: "reject sign-ups from blocked email domains",
  });
  if (!request?.trim()) {
    return;
  }
  const { suggestions } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Ranking anchors" },
    () => server.execute("fixpack.suggestAnchors", { request, uri: activeUri() }),
  );
  if (suggestions.length === 0) {
    showInfo("No anchor matches. Try words that the code itself uses.");
    return;
  }
  const picked = await vscode.window.showQuickPick(suggestions.map(toItem), {
    title: "Anchors, best first",
    matchOnDescription: true,
  });
  if (picked) {
    const line = picked.suggestion.line - 1;
    await vscode.window.showTextDocument(vscode.Uri.parse(picked.suggestion.uri), {
      selection: new vscode.Range(line, 0, line, 0),
    });
  }
}

function toItem(suggestion: Suggestion): vscode.QuickPickItem & { suggestion: Suggestion } {
  return {
    label: suggestion.anchor,
    description: `${suggestion.file}:${suggestion.line}`,
    detail: suggestion.rationale.join("; "),
    suggestion,
  };
}
