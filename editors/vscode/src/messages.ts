import * as vscode from "vscode";
import { withoutLinks } from "./words";

/** What each button of a notification does, by its label. */
export type Buttons = Record<string, () => unknown>;

/** Shows information, and does not wait for the user. */
export function showInfo(message: string, buttons: Buttons = {}): void {
  void notify(vscode.window.showInformationMessage, message, buttons);
}

/** Shows a warning, and does not wait for the user. */
export function showWarning(message: string, buttons: Buttons = {}): void {
  void notify(vscode.window.showWarningMessage, message, buttons);
}

/** Shows an error, and does not wait for the user. */
export function showError(message: string, buttons: Buttons = {}): void {
  void notify(vscode.window.showErrorMessage, message, buttons);
}

/** Shows an action's error as a notification. VS Code would put a command's in a dialog, and drop a button's. */
export async function showingErrors(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof vscode.CancellationError)) {
      showError((error as Error).message);
    }
  }
}

async function notify(
  show: (message: string, ...labels: string[]) => Thenable<string | undefined>,
  message: string,
  buttons: Buttons,
): Promise<void> {
  const choice = await show(withoutLinks(message), ...Object.keys(buttons));
  if (choice) {
    await showingErrors(() => buttons[choice]?.());
  }
}
