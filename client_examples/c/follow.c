/* Stands in for a render loop: follow PLAYBACK tcp://HOST:PORT FRAMES. It uses CAMRAIL_TOKEN if that is set.
 */
#include <camrail/camrail.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc != 4) {
    fputs("usage: follow PLAYBACK tcp://HOST:PORT FRAMES\n", stderr);
    return 2;
  }
  const camrail_follower_options options = {
      .space = CAMRAIL_SPACE_UNREAL, .name = "C example", .token = getenv("CAMRAIL_TOKEN")};
  camrail_follower_status status = {0};
  camrail_follower* follower = camrail_follower_connect(argv[2], argv[1], &options, &status.error);

  /* Left alone, the follower would keep trying; this gives up at an error before the first frame. */
  for (long left = strtol(argv[3], NULL, 10); left > 0 && !status.error.reason[0];) {
    const int64_t vsync_ns = camrail_now_ns() + 1000000000 / 60;
    camrail_frame frame;
    if (camrail_follower_frame_at(follower, vsync_ns, &frame) == CAMRAIL_OK) {
      printf("%s x=%.2f y=%.2f z=%.2f\n", frame.timecode, frame.position[0], frame.position[1],
             frame.position[2]);
      --left;
    } else {
      camrail_follower_get_status(follower, vsync_ns, &status);
    }
    while (camrail_now_ns() < vsync_ns) continue; /* An engine waits by presenting. */
  }
  camrail_follower_free(follower);
  if (status.error.reason[0]) fprintf(stderr, "%s\n", status.error.message);
  return status.error.reason[0] != '\0';
}
