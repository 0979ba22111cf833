import * as vscode from "vscode";
import type { MessageActionItem, ShowMessageRequestParams } from "vscode-languageclient/node";
import type { Documents } from "./documents";
import { tabsOf } from "./tabs";
import { withoutLinks } from "./words";

/**
 * Asks the server's one question: whether to trust the commands that are listed under its first line.
 *
 * A notification would run the lines together, and a dialog cuts off what does not fit the window, so they go in a
 * document. It opens only on request, or the next Enter that the user types would be taken for a yes.
 */
export async function askForTrust(
  { message, actions = [] }: ShowMessageRequestParams,
  documents: Documents,
): Promise<MessageActionItem | null> {
  const lines = message.split("\n");
  const wantsReview = await vscode.window.showWarningMessage(withoutLinks(lines[0] ?? ""), "Review Commands");
  if (!wantsReview) {
    return null;
  }
  const titles = actions.map(({ title }) => title);
  const text = `\n\n${lines.join("\n\n")}`; // the quick pick covers the top of the document
  const uri = await documents.show("Commands", text, { viewColumn: vscode.ViewColumn.Beside, preview: false });
  // Unlike a dialog or a notification, a quick pick stays open while the text is scrolled.
  const choice = await vscode.window.showQuickPick(titles, {
    placeHolder: "Trust these commands?",
    ignoreFocusOut: true,
  });
  await vscode.window.tabGroups.close(tabsOf(uri));
  return actions.find(({ title }) => title === choice) ?? null;
}
