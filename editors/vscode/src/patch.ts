import * as vscode from "vscode";
import { showError, showInfo, showWarning } from "./messages";
import { activeUri, type Server } from "./server";

/** Shows what the patch on the clipboard would change, and applies it if the user agrees. */
export async function applyClipboardPatch(server: Server, preview: DiffPreview): Promise<void> {
  const patch = await vscode.env.clipboard.readText();
  if (patch.trim() === "") {
    showError("The clipboard is empty. Copy a patch, or a whole chat answer that holds one.");
    return;
  }
  const uri = activeUri(); // before the preview becomes the active editor
  const trial = await server.execute("fixpack.applyPatch", { patch, uri, dryRun: true });
  if (!trial.success) {
    showRefusal(trial.error?.message ?? trial.message, patch);
    return;
  }
  trial.warnings.forEach(showWarning);
  if (!(await preview.confirm(trial.diff))) {
    return;
  }
  // The patch is placed afresh, so an edit made while the diff was open is not overwritten.
  const result = await server.execute("fixpack.applyPatch", { patch, uri });
  if (result.success) {
    showInfo(result.message);
  } else {
    showRefusal(result.error?.message ?? result.message, patch);
  }
}

function showRefusal(message: string, patch: string): void {
  showError(message, {
    // As a document, each refused hunk gets a diagnostic and, where there is one, a quick fix.
    "Edit Patch": async () =>
      vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: "v4a", content: patch })),
  });
}

/** A read-only document that shows a diff for as long as the user takes to decide. */
export class DiffPreview implements vscode.Disposable {
  private static readonly scheme = "fixpack-preview";
  private diff = "";
  private shown = 0;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(DiffPreview.scheme, {
    provideTextDocumentContent: () => this.diff,
  });

  async confirm(diff: string): Promise<boolean> {
    this.diff = diff;
    // VS Code caches a document by its URI, so each diff gets a new one.
    const uri = vscode.Uri.from({ scheme: DiffPreview.scheme, path: "clipboard.diff", query: String(++this.shown) });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preview: false });
    // Unlike a dialog or a notification, this stays open while the diff is scrolled.
    const choice = await vscode.window.showQuickPick(["Apply", "Cancel"], {
      placeHolder: "Apply this patch?",
      ignoreFocusOut: true,
    });
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString()),
    );
    return choice === "Apply";
  }

  dispose(): void {
    this.registration.dispose();
  }
}
