import * as vscode from "vscode";

/** Read-only documents that exist only in memory, such as the two sides of a review. */
export class Documents implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private readonly registration: vscode.Disposable;

  constructor(readonly scheme: string) {
    this.registration = vscode.workspace.registerTextDocumentContentProvider(scheme, {
      // VS Code also asks for the tabs that it restores after a reload.
      provideTextDocumentContent: (uri) => this.texts.get(uri.query) ?? "fixpack no longer has this text.",
    });
  }

  /** Returns the URI of a new document. Its path decides its language. */
  add(path: string, text: string): vscode.Uri {
    // VS Code caches a document by its URI, so each text gets a new one.
    this.count++;
    const query = `${process.pid}-${this.count}`;
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: this.scheme, path, query });
  }

  /** Shows prose under a title, with its long lines wrapped. */
  async show(title: string, text: string, options: vscode.TextDocumentShowOptions = {}): Promise<vscode.Uri> {
    // package.json gives this ending a language whose long lines wrap.
    const uri = this.add(`${title}.fixpack-text`, text);
    await vscode.window.showTextDocument(uri, options);
    return uri;
  }

  /** Forgets every text. */
  clear(): void {
    this.texts.clear();
  }

  dispose(): void {
    this.registration.dispose();
  }
}
