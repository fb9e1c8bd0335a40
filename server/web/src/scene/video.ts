import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
} from "mediabunny";
import { PerspectiveCamera, WebGLRenderer } from "three";
import type { Frame } from "../api/types";
import type { App } from "../model/app";
import { fixed } from "../model/format";
import { lookThrough } from "./lens_view";
import type { Stage } from "./stage";

/** The file is built in memory. */
const LONGEST_S = 600;
const FRAMES_AT_ONCE = 120;

export interface VideoOptions {
  width: number;
  timecode: boolean;
  lens: boolean;
  signal: AbortSignal;
  progress(done: number, total: number): void;
}

/** The source's time at each frame, over the playback's range and at its rate. */
function timesOf({ follower, source, transport }: App): number[] {
  const durationS = source.track.peek()?.info.duration_s ?? 0;
  const { in_s = 0, out_s = durationS, rate = 1 } = follower.state.peek()?.settings ?? {};
  const [fromS, toS] = [Math.min(in_s, durationS), Math.min(out_s, durationS)];
  const lengthS = (toS - fromS) / Math.abs(rate || 1);
  if (lengthS > LONGEST_S)
    throw new Error(`A video may last up to ${LONGEST_S / 60} minutes; set an in and an out point`);
  const fps = transport.framesASecond.peek();
  return Array.from({ length: Math.floor(lengthS * fps + 1e-6) + 1 }, (_, i) =>
    Math.max((rate < 0 ? toS : fromS) + (i * (rate || 1)) / fps, 0),
  );
}

function burnIn(context: OffscreenCanvasRenderingContext2D, text: string, side: "left" | "right"): void {
  const { width, height } = context.canvas;
  const size = Math.max(width / 48, 10);
  context.font = `${size}px ui-monospace, monospace`;
  const boxWidth = context.measureText(text).width + size;
  const x = side === "left" ? size : width - size - boxWidth;
  context.fillStyle = "#000";
  context.fillRect(x, height - 2.6 * size, boxWidth, 1.6 * size);
  context.fillStyle = "#fff";
  context.fillText(text, x + size / 2, height - 1.45 * size);
}

const lensOf = (frame: Frame) =>
  `${fixed(frame.focal_length_mm, 1)} mm  f/${fixed(frame.f_stop, 1)}  ${fixed(frame.focus_distance_m, 1)} m`;

/** The lens view as an MP4, with one picture for each of the daemon's frames, however slowly they are drawn. */
export async function recordVideo(app: App, stage: Stage, options: VideoOptions): Promise<Blob> {
  if (!("VideoEncoder" in window))
    throw new Error("This browser encodes video only on a page from localhost or over TLS, if at all");
  const [times, fps, track] = [timesOf(app), app.transport.framesASecond.peek(), app.source.track.peek()];
  const { sensor_width_mm = 16, sensor_height_mm = 9 } = track?.path[0] ?? {};
  const { width } = options;
  const height = 2 * Math.round((width * sensor_height_mm) / sensor_width_mm / 2);
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "av1"], { width, height });
  const context = new OffscreenCanvas(width, height).getContext("2d");
  if (!codec || !context) throw new Error(`This browser cannot encode video of ${width} by ${height}`);

  const output = new Output({
    format: new Mp4OutputFormat({ fastStart: "in-memory" }),
    target: new BufferTarget(),
  });
  const pictures = new CanvasSource(context.canvas, { codec, bitrate: new Quality("high") });
  output.addVideoTrack(pictures, { frameRate: fps });
  const renderer = new WebGLRenderer({ canvas: new OffscreenCanvas(width, height), antialias: true });
  const camera = new PerspectiveCamera(1, width / height);
  try {
    await output.start();
    for (let first = 0; first < times.length; first += FRAMES_AT_ONCE) {
      const frames = await app.solo.sample(times.slice(first, first + FRAMES_AT_ONCE));
      if (app.source.track.peek() !== track)
        throw new Error("The shot changed meanwhile; open one revision of it to record that");
      for (const [i, frame] of frames.entries()) {
        options.signal.throwIfAborted();
        lookThrough(camera, stage, frame);
        camera.updateProjectionMatrix();
        renderer.render(stage.scene, camera);
        context.drawImage(renderer.domElement, 0, 0);
        if (options.timecode) burnIn(context, frame.timecode, "left");
        if (options.lens) burnIn(context, lensOf(frame), "right");
        await pictures.add((first + i) / fps, 1 / fps);
        options.progress(first + i + 1, times.length);
      }
    }
    await output.finalize();
    return new Blob([output.target.buffer ?? ""], { type: "video/mp4" });
  } finally {
    if (output.state !== "finalized") await output.cancel();
    renderer.dispose();
    renderer.forceContextLoss();
  }
}
