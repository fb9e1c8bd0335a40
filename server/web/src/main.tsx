import { render } from "preact";
import { createApp } from "./model/app";
import { Stage } from "./scene/stage";
import { Shared } from "./ui/context";
import { Page } from "./ui/page";

const app = createApp();
const painters = new Set<() => void>();
render(
  <Shared.Provider value={{ ...app, stage: new Stage(app), painters }}>
    <Page />
  </Shared.Provider>,
  document.body,
);

addEventListener("beforeunload", (event) => {
  if (app.editor.unsaved.peek() > 0) event.preventDefault();
});

function paint(localMs: number): void {
  requestAnimationFrame(paint);
  app.follower.advance(localMs);
  app.house.advance(localMs);
  app.solo.advance(localMs);
  app.flight.advance(localMs);
  for (const painter of painters) painter();
}
requestAnimationFrame(paint);
