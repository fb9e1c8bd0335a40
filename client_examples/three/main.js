// Plays cutscene.json on a loop. With ?server=ws://HOST:7452&playback=NAME it follows a daemon instead.

import { follow, load, timecodeAt } from "camrail";
import * as THREE from "three";

const caption = document.querySelector("output");
const renderer = new THREE.WebGLRenderer({ antialias: true });
const camera = new THREE.PerspectiveCamera(40, 1, 0.1, 2000);
const scene = new THREE.Scene().add(new THREE.GridHelper(1000, 200, 0x88aacc, 0x445566));
document.body.append(renderer.domElement);

/** Gives what finds the camera at a time of `performance.now()`. three.js has glTF's axes. */
async function openCamera() {
  const query = new URLSearchParams(location.search);
  if (query.has("server")) {
    const follower = await follow(query.get("server"), query.get("playback"), { space: "gltf" });
    return (ms) => follower.frameAt(ms) ?? follower.status.error;
  }
  const move = await load(await (await fetch("cutscene.json")).text());
  return (ms) => move.sample({ time_s: (ms / 1000) % move.duration_s, space: "gltf" });
}

function draw(frame) {
  caption.textContent = frame?.message ?? (frame ? timecodeAt(frame.time_s, 24) : "Connecting");
  if (!frame?.position) return;
  const [width, height] = [
    innerWidth,
    Math.round((innerWidth * frame.sensor_height_mm) / frame.sensor_width_mm),
  ];
  if (renderer.domElement.width !== width || renderer.domElement.height !== height)
    renderer.setSize(width, height);
  camera.position.fromArray(frame.position);
  camera.quaternion.fromArray(frame.orientation);
  camera.fov = frame.vertical_fov_deg;
  camera.aspect = width / height;
  camera.updateProjectionMatrix();
  renderer.render(scene, camera);
}

openCamera().then((frameAt) => renderer.setAnimationLoop((ms) => draw(frameAt(ms))), draw);
