import * as vscode from "vscode";
import { setContext } from "./context";

/** The status bar item. It shows whether the server is running, and a click lists fixpack's commands. */
export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);

  constructor() {
    this.item.name = "fixpack";
    this.item.command = { title: "Show Commands", command: "workbench.action.quickOpen", arguments: [">fixpack: "] };
    this.item.show();
  }

  starting(): void {
    this.show("loading~spin", "fixpack is starting");
  }

  running(version: string): void {
    this.show("check", `${version} is running`);
  }

  stopped(reason: string): void {
    this.show("error", reason, new vscode.ThemeColor("statusBarItem.errorBackground"));
  }

  dispose(): void {
    this.item.dispose();
  }

  private show(icon: string, tooltip: string, background?: vscode.ThemeColor): void {
    setContext("stopped", icon === "error");
    this.item.text = `$(${icon}) fixpack`;
    this.item.tooltip = tooltip;
    this.item.backgroundColor = background;
  }
}
