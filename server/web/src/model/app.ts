import { computed, effect, untracked } from "@preact/signals";
import { Connection } from "../api/connection";
import { httpOrigin } from "../api/http";
import { Follower } from "../sync/follower";
import { watchBreaches } from "./breaches";
import { watchCluster } from "./cluster";
import { Control, savedName } from "./control";
import { Drag } from "./drag";
import { Editor } from "./editor";
import { Filing } from "./filing";
import { Flight } from "./flight";
import { Hand } from "./hand";
import { House } from "./house";
import { KeyMoves } from "./key_moves";
import { Layout } from "./layout";
import { Library } from "./library";
import { Notes } from "./notes";
import { Outputs } from "./outputs";
import { Route } from "./route";
import { Selection } from "./selection";
import { SharedSet } from "./shared_set";
import { countingOf, Solo } from "./solo";
import { Source } from "./source";
import { Takes } from "./takes";
import { Token } from "./token";
import { Transport } from "./transport";

export type App = ReturnType<typeof createApp>;

/** Everything that the page knows, with nothing of how it looks. */
export function createApp() {
  const token = new Token();
  const connection = new Connection(location.origin, savedName(), token.text);
  connection.origin.subscribe((origin) => (httpOrigin.value = origin));
  const layout = new Layout();
  watchCluster(connection, layout);
  const library = new Library(connection);
  const route = new Route(library);
  const follower = new Follower(connection, route.playback);
  // Where a link's two names disagree, the playback decides.
  effect(() => {
    const state = follower.state.value;
    if (!state || state.name !== route.playback.value) return;
    if (state.source !== route.source.value) route.correct(state.source, state.name);
  });
  const revision = computed(() => {
    const asked = route.revision.value ?? follower.state.value?.settings.pinned_revision;
    return asked === "latest" ? undefined : asked;
  });
  const opened = computed(() => (follower.missing.value ? undefined : route.source.value));
  const source = new Source(connection, library, opened, revision);
  const isLatest = computed(() => revision.value === undefined);
  const editable = computed(
    () => !connection.viewOnly.value && isLatest.value && source.doc.value !== undefined,
  );
  const editor = new Editor(connection, source.doc, isLatest);
  const selection = new Selection(connection, editor, editable);
  const control = new Control(connection, follower);
  const counting = countingOf(follower);
  const solo = new Solo(connection, source, counting);
  const transport = new Transport(connection, follower, control, source, solo, route, counting);
  const drag = new Drag(connection, source, editor, transport.timeS);
  const flight = new Flight(editor, selection);
  const flyable = computed(() =>
    editable.value && source.doc.value?.isRail ? source.doc.value.name : undefined,
  );
  flyable.subscribe(() => untracked(() => flight.stop()));

  /** A pinned sequence may play rails that have since been edited, whose path the daemon no longer gives. */
  const outdated = computed(() => {
    const [state, drawn] = [follower.state.value, source.track.value?.version];
    if (solo.on.value || !state?.settings.pinned_revision || !drawn || state.versions.length === 0)
      return false;
    return !state.versions.some((played) => JSON.stringify(played) === JSON.stringify(drawn));
  });
  /** What is drawn and graphed. */
  const track = computed(() => drag.track.value ?? (outdated.value ? undefined : source.track.value));
  /** The camera at the playhead. */
  const frame = computed(
    () => source.entry.value && (solo.on.value ? solo.frame.value : follower.frame.value),
  );
  /** What both views show: that, a draft's while the playhead stands still, or the one that is being flown. */
  const camera = computed(() => {
    const shown = (transport.rate.value === 0 ? drag.track.value?.draft : undefined) ?? frame.value;
    return shown && flight.over(shown);
  });
  const onStage = computed(() => layout.panel.value === "Stage");
  return {
    token,
    connection,
    layout,
    library,
    route,
    follower,
    source,
    editable,
    editor,
    selection,
    control,
    counting,
    solo,
    transport,
    drag,
    flight,
    track,
    frame,
    camera,
    keyMoves: new KeyMoves(editor, selection, solo),
    breaches: watchBreaches(source, token),
    notes: new Notes(connection, library, source),
    filing: new Filing(connection, token),
    set: new SharedSet(connection, token, library),
    outputs: new Outputs(
      connection,
      computed(() => layout.panel.value === "Outputs" || layout.panel.value === "Cluster" || onStage.value),
    ),
    house: new House(connection, follower, onStage),
    takes: new Takes(connection, follower, route.playback, onStage),
    hand: new Hand(connection, follower.state),
  };
}
