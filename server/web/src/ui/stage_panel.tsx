import { spokenRate } from "../model/format";
import { useApp } from "./context";
import { HouseClock } from "./house_clock";
import { NudgeControls } from "./nudge_controls";
import { OutputCounts, OutputsState, Sending } from "./output_health";
import { Section } from "./parts";
import { RollControls } from "./roll_controls";
import { TakeList } from "./take_list";

function Feeds() {
  return (
    <>
      <OutputsState />
      <ul id="output-list" class="cards">
        {useApp().outputs.list.value?.map((status) => {
          const { name, playback, rate, timecode } = status.output;
          return (
            <li key={name}>
              <div class="links">
                <h3 class="spring">{name}</h3>
                <Sending name={name} />
              </div>
              <p class="facts">
                From {playback} · {spokenRate(rate)} fps{timecode === "house" && " · house timecode"}
              </p>
              <OutputCounts status={status} />
            </li>
          );
        })}
      </ul>
    </>
  );
}

/** All that a supervisor watches and works during a day's takes. style/stage.css places the parts by their order. */
export function StagePanel() {
  return (
    <>
      <HouseClock />
      <RollControls />
      <Section title="Nudge" open>
        <NudgeControls />
      </Section>
      <Section title="Output health" open>
        <Feeds />
      </Section>
      <Section title="Takes" open>
        <TakeList />
      </Section>
    </>
  );
}
