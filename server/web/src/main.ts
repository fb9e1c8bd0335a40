import { createApp, type App } from "./model/app";
import { createLensView } from "./scene/lens_view";
import { OrbitView } from "./scene/orbit_view";
import { Stage } from "./scene/stage";
import { byId } from "./ui/dom";
import { mountHeader, savedName } from "./ui/header";
import { mountInspector } from "./ui/inspector";
import { mountKeys } from "./ui/keys";
import { mountLensPanel } from "./ui/lens_panel";
import { mountLibrary } from "./ui/library_panel";
import { mountNotices } from "./ui/notice_list";
import { mountOrbitPanel } from "./ui/orbit_panel";
import { mountOutputs } from "./ui/output_panel";
import { mountTimeline } from "./ui/timeline";
import { mountTokenForm } from "./ui/token_form";
import { mountTransport } from "./ui/transport_bar";
import { mountViewOnly } from "./ui/view_only";

/** Without WebGL there are no views, but the rest of the page works. */
function createViews(app: App): { drawLens: () => void; orbit: OrbitView } | undefined {
  try {
    const stage = new Stage(app);
    const drawLens = createLensView(byId("lens-canvas", HTMLCanvasElement), app, stage);
    const orbit = new OrbitView(byId("orbit-canvas", HTMLCanvasElement), byId("handles"), app, stage);
    mountOrbitPanel(app, orbit);
    return { drawLens, orbit };
  } catch (error) {
    byId("gate").textContent = `The views need WebGL 2. ${String(error)}`;
    return undefined;
  }
}

const app = createApp(savedName());
mountNotices();
for (const mount of [
  mountHeader,
  mountLibrary,
  mountInspector,
  mountLensPanel,
  mountOutputs,
  mountTransport,
  mountTimeline,
  mountTokenForm,
  mountViewOnly,
]) {
  mount(app);
}
const views = createViews(app);
mountKeys(app, () => views?.orbit.refit());

function paint(localMs: number): void {
  requestAnimationFrame(paint);
  app.follower.advance(localMs);
  views?.drawLens();
  views?.orbit.draw();
}
requestAnimationFrame(paint);
