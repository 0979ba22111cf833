// The server counts positions in a file's bytes as UTF-8, and keeps every byte that it does not change.
// VS Code may read the file in another encoding, and it saves all lines with one line end.
import { isAscii, isUtf8 } from "node:buffer";
import * as vscode from "vscode";
import { openDocument } from "./tabs";

/**
 * Returns why VS Code would damage a file by editing and saving it, or nothing if it would not.
 * `inserted` is the text that the edit adds. The file must have no unsaved changes.
 */
export async function whyDamaged(uri: vscode.Uri, inserted: string): Promise<string | undefined> {
  const bytes = await vscode.workspace.fs.readFile(uri);
  const text = new TextDecoder().decode(bytes); // this drops a BOM, as VS Code does
  if (isUtf8(bytes) && hasMixedLineEnds(text)) {
    return "has mixed line ends";
  }
  const document = openDocument(uri);
  if (document) {
    return whyMisread(document, bytes);
  }
  // A BOM overrules the settings.
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) {
    return undefined;
  }
  // Opening a file is the only way to learn a guess, but VS Code then keeps the document for minutes.
  if (!isAscii(bytes) && encodingIsUnknown(uri)) {
    return whyMisread(await vscode.workspace.openTextDocument(uri), bytes);
  }
  return whyEncodedWrongly(uri, text + inserted);
}

/** Returns why VS Code would not save a new file with exactly this text, or nothing if it would. */
export function whyNewFileDamaged(uri: vscode.Uri, text: string): string | undefined {
  return hasMixedLineEnds(text) ? "has mixed line ends" : whyEncodedWrongly(uri, text);
}

function hasMixedLineEnds(text: string): boolean {
  return new Set(text.match(/\r\n|\r|\n/g)).size > 1;
}

/** Returns why VS Code would not write this text to a closed or new file as UTF-8, or nothing if it would. */
function whyEncodedWrongly(uri: vscode.Uri, text: string): string | undefined {
  const encoding = vscode.workspace.getConfiguration("files", uri).get("encoding", "utf8");
  const isSameAsUtf8 = encoding.startsWith("utf8") || (isAscii(Buffer.from(text)) && !encoding.startsWith("utf16"));
  return isSameAsUtf8 ? undefined : `would be saved as ${encoding}`;
}

function whyMisread(document: vscode.TextDocument, bytes: Uint8Array): string | undefined {
  if (!isUtf8(bytes)) {
    // VS Code shows this character for bytes that it cannot decode, and saves it in their place.
    return document.getText().includes("\ufffd") ? "is open in the wrong encoding" : undefined;
  }
  return document.getText() === new TextDecoder().decode(bytes) ? undefined : "differs from its text in VS Code";
}

/** Reports whether a file's encoding depends on its content or its language. */
function encodingIsUnknown(uri: vscode.Uri): boolean {
  const settings = vscode.workspace.getConfiguration("files", uri);
  const isGuessed = settings.get<boolean>("autoGuessEncoding", false);
  return isGuessed || Boolean(settings.inspect("encoding")?.languageIds?.length);
}
