import { useEffect } from "preact/hooks";
import { fieldValueAt } from "../model/document";
import type { Field, Value } from "../model/fields";
import { PLAYBACK_FIELDS, YOUR_NAME } from "../model/form_fields";
import { reportAs, reportRead, tell } from "../model/notices";
import { linkTo } from "../model/route";
import { useApp } from "./context";
import { LiveField } from "./field";

export function YourName() {
  const { control } = useApp();
  return (
    <div class="fields">
      <LiveField
        field={YOUR_NAME}
        value={control.name.value}
        store={(name) => control.rename(String(name ?? "").trim())}
      />
    </div>
  );
}

/** The shared playback's settings, and control of it. */
export function PlaybackPanel() {
  const { follower, transport, control, library, route, connection } = useApp();
  // No subscription tells of new playbacks.
  useEffect(
    () => void library.listPlaybacks().catch(reportRead("The playbacks could not be listed")),
    [route.source.value],
  );
  const state = follower.state.value;
  const settings = state?.settings;
  const others = library.playbacks.value
    .filter(({ source }) => source === route.source.value)
    .map(({ name }) => name);
  const names = [...new Set([route.source.value, route.playback.value, ...others])].filter(
    (name) => name !== undefined,
  );

  const store = async ({ path }: Field, value: Value) => {
    const start = settings?.start_timecode;
    if (path !== "frame_rate" || value !== undefined || !start) return transport.configure({ [path]: value });
    const free = () =>
      transport
        .configure({ frame_rate: undefined, start_timecode: undefined })
        .catch(reportAs("The playback did not change"));
    tell({
      title: "Free the rate?",
      reason: `That erases the start timecode ${start} for everyone.`,
      actions: { "Erase it": free, Keep: undefined },
    });
  };
  const valueOf = ({ path }: Field) => fieldValueAt(settings, path);
  const here = () => transport.timeS.peek();
  return (
    <>
      <section>
        <h2>Playback</h2>
        <div class="fields">
          <LiveField
            field={{
              label: "Following",
              path: "playback",
              kind: names.map((name) => [name, name]),
              columns: 3,
            }}
            value={route.playback.value}
            store={(name) =>
              Promise.resolve((location.hash = linkTo(route.source.peek() ?? "", name as string | undefined)))
            }
          />
        </div>
        <fieldset disabled={!control.mayRun.value || !follower.fresh.value}>
          <div class="fields">
            {PLAYBACK_FIELDS.map((field) => (
              <LiveField
                key={`${state?.name ?? ""} ${field.path}`}
                field={field}
                value={valueOf(field)}
                note={field.path === "rate" && transport.chasing.value ? "The chase sets it" : undefined}
                store={(value) => store(field, value)}
              />
            ))}
          </div>
          <div class="actions">
            <button title="(I)" onClick={() => transport.mark({ in_s: here() })}>
              In here
            </button>
            <button title="(O)" onClick={() => transport.mark({ out_s: here() })}>
              Out here
            </button>
            <button title="(X)" onClick={() => transport.mark({ in_s: undefined, out_s: undefined })}>
              Clear range
            </button>
          </div>
        </fieldset>
      </section>
      <section>
        <h2>Control</h2>
        <p>While someone has control, others can only watch, or watch alone.</p>
        <YourName />
        <div class="actions">
          <button
            disabled={connection.viewOnly.value || !follower.fresh.value}
            onClick={() => control.toggle()}
          >
            {control.mine.value ? "Release" : control.holder.value ? "Take over" : "Take control"}
          </button>
        </div>
      </section>
    </>
  );
}
