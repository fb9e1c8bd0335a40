import { useSignal } from "@preact/signals";
import type { Space, Take } from "../api/types";
import { count, fixed } from "../model/format";
import { reportAs } from "../model/notices";
import { TAKE_FILE_FIELDS } from "../model/stage_fields";
import { milliseconds } from "../sync/clock";
import { useApp } from "./context";
import { LiveField, type Texts } from "./field";
import { saveExport } from "./handing_on";
import { Ask } from "./parts";

const SHOWN_AT_A_TIME = 20;
const STATES = { unspecified: "", rolling: "Rolling", complete: "", cut_short: "Cut short" };

function Row({ take, file }: { take: Take; file: Texts }) {
  const { takes, filing, route, connection } = useApp();
  const saving = useSignal(false);
  const { number, state } = take;
  const rolling = state === "rolling";
  const save = async () => {
    if (saving.peek()) return;
    saving.value = true;
    const { format = "csv", frame_rate, space } = file;
    const rail = route.playback.peek() ?? "";
    const request = { rail, take: number, format, frame_rate, space: space as Space | undefined };
    await saveExport(filing, `${rail}-take${number}.${format}`, request).catch(
      reportAs(`Take ${number} was not saved`),
    );
    saving.value = false;
  };
  const facts = [
    take.start_timecode &&
      (rolling ? `From ${take.start_timecode}` : `${take.start_timecode} – ${take.end_timecode}`),
    !rolling && `${fixed((milliseconds(take.end_ns) - milliseconds(take.start_ns)) / 1000, 1)} s`,
    take.nudged && "nudged",
  ];
  return (
    <li class={state}>
      <div class="take">
        <button
          class="circle"
          aria-label={`Circle take ${number}`}
          aria-pressed={take.circled}
          title="Circle it as a good one"
          disabled={connection.viewOnly.value}
          onClick={() => takes.toggleCircle(take)}
        >
          {number}
        </button>
        <h3 class="spring">{take.slate}</h3>
        <span class="state">{STATES[state]}</span>
      </div>
      <p class="facts">{facts.filter(Boolean).join(" · ")}</p>
      <div class="links">
        <button
          class="quiet"
          aria-label={`Download take ${number}`}
          disabled={rolling}
          onClick={() => void save()}
        >
          Download{saving.value && "…"}
        </button>
        <span class="spring" />
        <Ask
          text="Remove"
          label={`Remove take ${number}`}
          question="For good?"
          answer="Remove it"
          disabled={connection.viewOnly.value || rolling}
          onAnswer={() => takes.remove(take)}
        />
      </div>
    </li>
  );
}

export function TakeList() {
  const list = useApp().takes.list.value;
  const file = useSignal<Texts>({});
  const shown = useSignal(SHOWN_AT_A_TIME);
  if (!list?.length) return <p>{list && "No takes yet. Give a slate, and roll."}</p>;
  return (
    <>
      <div class="fields">
        {TAKE_FILE_FIELDS.map((field) => (
          <LiveField
            key={field.path}
            field={field}
            value={file.value[field.path]}
            store={(choice) =>
              Promise.resolve((file.value = { ...file.peek(), [field.path]: choice as string }))
            }
          />
        ))}
      </div>
      <ul id="takes" class="cards">
        {list.slice(0, shown.value).map((take) => (
          <Row key={take.number} take={take} file={file.value} />
        ))}
      </ul>
      {list.length > shown.value && (
        <button class="quiet" onClick={() => (shown.value += SHOWN_AT_A_TIME)}>
          Show more of {count(list.length - shown.value, "earlier take")}
        </button>
      )}
    </>
  );
}
