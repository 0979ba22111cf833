import * as vscode from "vscode";
import { showInfo, showWarning } from "./messages";
import type { Suggestion } from "./protocol";
import type { Server } from "./server";
import { openAt } from "./tabs";
import { withoutIcons } from "./words";

/** Asks for a change in plain words, offers the places that fit it, and jumps to the chosen one. */
export async function findAnchor(server: Server, uri: string | undefined): Promise<void> {
  const request = await vscode.window.showInputBox({
    title: "Find Anchor",
    prompt: "Describe the change, in English or Korean.",
    placeHolder: "reject sign-ups from blocked email domains",
  });
  if (!request?.trim()) {
    return;
  }
  const { suggestions, notices = [] } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Ranking anchors" },
    () => server.execute("fixpack.suggestAnchors", { request, uri }),
  );
  for (const notice of notices) {
    showWarning(notice);
  }
  if (suggestions.length === 0) {
    showInfo("No anchor matches. Try words that the code itself uses.");
    return;
  }
  const picked = await vscode.window.showQuickPick(suggestions.map(toItem), {
    title: "Anchors, best first",
    matchOnDescription: true,
  });
  if (picked) {
    await openAt(picked.suggestion.uri, picked.suggestion.line - 1);
  }
}

function toItem(suggestion: Suggestion): vscode.QuickPickItem & { suggestion: Suggestion } {
  const { scope = "", anchor, file, line, wrapper } = suggestion;
  return {
    label: withoutIcons(scope === "" ? anchor : scope),
    description: withoutIcons(`— ${file}:${line}${wrapper ? " (wrapper)" : ""}`),
    suggestion,
  };
}
