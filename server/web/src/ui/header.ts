import { computed, effect } from "@preact/signals-core";
import type { ClientId } from "../api/types";
import type { App } from "../model/app";
import { report, reportRead } from "../model/notices";
import { linkTo } from "../model/route";
import { bindText, byId, onChoice, onClick } from "./dom";
import { brief } from "./format";

const NAME_KEY = "camrail.name";

export function savedName(): string {
  try {
    return localStorage.getItem(NAME_KEY) ?? "";
  } catch {
    return ""; // The browser is set to keep nothing.
  }
}

const nameOf = (client: ClientId) => client.name || `Viewer ${client.number}`;

function mountControl({ token, connection, follower, transport }: App): void {
  const holder = computed(() => (connection.session.value ? follower.state.value?.controller : undefined));
  const mine = computed(
    () => holder.value !== undefined && holder.value.number === connection.session.value?.number,
  );
  bindText("controller", () => {
    const driver = follower.state.value?.driver;
    if (holder.value) return mine.value ? "You have control" : `${nameOf(holder.value)} has control`;
    if (driver) return `${nameOf(driver)} is driving`;
    return token.text.value || connection.barred.value ? "" : "Open to all";
  });
  bindText("unsaved", () => {
    const cause = connection.session.value ? follower.state.value?.save_error : "";
    return cause ? `Playback not saved: ${cause}` : "";
  });
  const button = onClick("control", () => transport.control(!mine.peek()));
  bindText(button, () => (mine.value ? "Release" : holder.value ? "Take over" : "Take control"));
  effect(() => {
    byId("controller").dataset.holder = mine.value ? "me" : holder.value ? "other" : "none";
  });
  const name = byId("client-name", HTMLInputElement);
  name.value = savedName();
  name.addEventListener("change", () => {
    connection
      .rename(name.value)
      .then(() => localStorage.setItem(NAME_KEY, name.value))
      .catch((error: unknown) => report("Your name was not kept", error));
    name.blur();
  });
}

function mountLink({ connection, follower }: App): void {
  let seen = false;
  effect(() => {
    const live = connection.session.value !== undefined;
    const waiting = connection.barred.value ? "Needs a token" : seen ? "Reconnecting…" : "Connecting…";
    byId("link").textContent = live ? "Live" : waiting;
    document.body.classList.toggle("offline", !live);
    seen ||= live;
  });
  bindText("clock", () => {
    const ms = follower.link.value?.uncertaintyMs;
    return ms === undefined ? "" : `clock ±${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
  });
  const offsetMs = computed(() => follower.link.value?.offsetMs ?? 0);
  effect(() => {
    byId("clock").title = `Frames are asked for ${brief(offsetMs.value)} ms ahead, to cover the link's delay`;
  });
}

function mountPlaybacks({ library, route }: App): void {
  const select = onChoice("playback", (name) => (location.hash = linkTo(route.source.peek() ?? name, name)));
  // No subscription tells of new playbacks, so look when the user is about to choose.
  select.addEventListener("pointerenter", () => {
    library.listPlaybacks().catch(reportRead("The playbacks could not be listed"));
  });
  const names = computed(() => {
    const others = library.playbacks.value.filter(({ source }) => source === route.source.value);
    const all = [route.source.value, route.playback.value, ...others.map(({ name }) => name)];
    return JSON.stringify([...new Set(all)].filter((name) => name !== undefined));
  });
  effect(() => {
    select.replaceChildren(...(JSON.parse(names.value) as string[]).map((name) => new Option(name, name)));
    select.value = route.playback.value ?? "";
  });
}

/** A narrow screen has room for this panel or for that of outputs, not both. */
function mountPanelToggle({ outputs }: App): void {
  const wide = matchMedia("(min-width: 1400px)");
  const showPanel = (shown: boolean) => {
    if (shown && !wide.matches) outputs.shown.value = false;
    byId("panel").hidden = !shown;
    byId("toggle-panel").setAttribute("aria-expanded", String(shown));
  };
  showPanel(matchMedia("(min-width: 1200px)").matches);
  onClick("toggle-panel", () => showPanel(byId("panel").hidden));
  effect(() => {
    if (outputs.shown.value && !wide.matches) showPanel(false);
  });
}

export function mountHeader(app: App): void {
  mountControl(app);
  mountLink(app);
  mountPlaybacks(app);
  mountPanelToggle(app);
  const layouts = [...byId("layouts").querySelectorAll("button")];
  for (const button of layouts) {
    button.addEventListener("click", () => {
      byId("views").dataset.layout = button.value;
      for (const other of layouts) other.setAttribute("aria-pressed", String(other === button));
    });
  }
}
