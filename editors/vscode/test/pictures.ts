// Takes the pictures of the walkthrough and the README: `npm test -- pictures`. It needs pngquant.
import { execFileSync } from "node:child_process";
import { findProgram } from "./code-server";
import { Session } from "./session";
import { View } from "./side-bar";

const session = new Session("pictures", {
  settings: {
    "diffEditor.useInlineViewWhenSpaceIsLimited": false,
    "editor.lightbulb.enabled": "off",
    "editor.occurrencesHighlight": "off",
    "editor.stickyScroll.enabled": false,
  },
  prepare(session) {
    session.copyProject();
    session.write("policy.toml", "");
    session.fixpack("trust", "shop");
  },
});
const { code, scenario } = session;
const findings = new View(code, "Findings");

async function take(path: string, x: number, y: number, width: number, height: number): Promise<void> {
  await code.page.waitForTimeout(1000); // syntax colours arrive last, and nothing marks their end
  const input = await code.page.screenshot({ clip: { x, y, width, height } });
  execFileSync(findProgram("pngquant"), ["--nofs", "--force", "--output", path, "-"], { input });
}

scenario("prepares a project with a skipped pack and a run", async () => {
  await code.page.setViewportSize({ width: 1200, height: 660 });
  await findings.open();
  // The side bar is dragged wider.
  await code.page.mouse.move(348, 300);
  await code.page.mouse.down();
  await code.page.mouse.move(440, 300, { steps: 2 });
  await code.page.mouse.up();
  await findings.press(/PY_HTTP_SAFETY.*both\.py/, "Skip");
  await findings.press(/PY_HTTP_SAFETY.*party\.py/, "Apply");
  await code.decide("Apply");
  await code.notification("Fixed").waitFor();
  await findings.expand(/PY_HTTP_SAFETY.*api\.py/);
});

for (const theme of ["light", "dark"]) {
  scenario(`takes the ${theme} pictures`, async () => {
    if (theme === "dark") {
      await code.command("Preferences: Toggle between Light/Dark Themes");
    }
    await code.openFile("app/api.py");
    await code.lens("Apply").waitFor();
    await findings.row(/PY_HTTP_SAFETY.*api\.py/).hover();
    await take(`media/view-${theme}.png`, 0, 35, 440, 510);

    const hover = await code.hoverAt(9, 16);
    await hover.getByText("timeout=10").first().waitFor();
    await take(`media/hover-${theme}.png`, 428, 35, 772, 480);
    if (theme === "light") {
      await take("../../docs/screenshot.png", 0, 35, 1200, 625);
    }
    await code.page.keyboard.press("Escape");

    await code.lens("Preview").click();
    await code.reviewShows("timeout");
    await take(`media/review-${theme}.png`, 441, 35, 759, 400);
    await code.decide("Discard");
  });
}
