/* Plays a rail file or a bundle at 24 frames a second, with no daemon: play_cutscene FILE */
#include <camrail/camrail.h>
#include <stdio.h>

int main(int argc, char** argv) {
  static char bytes[1 << 24]; /* A game has these from its asset system. */
  FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file) {
    fputs("usage: play_cutscene FILE\n", stderr);
    return 2;
  }
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  camrail_error error;
  camrail_move* move = camrail_move_load(bytes, size, &error);
  if (!move) {
    fprintf(stderr, "%s: %s\n", argv[1], error.message);
    return 1;
  }
  for (int number = 0; number <= camrail_move_duration_s(move) * 24; ++number) {
    camrail_marker met[8];
    const size_t count = camrail_move_markers_crossed(move, (number - 1) / 24.0, number / 24.0, met, 8);
    for (size_t i = 0; i < count; ++i) printf("marker %s\n", met[i].name);

    camrail_frame frame;
    camrail_move_sample(move, CAMRAIL_TIME_S, number / 24.0, CAMRAIL_SPACE_UNREAL, &frame);
    printf("x=%.2f y=%.2f z=%.2f fov=%.2f\n", frame.position[0], frame.position[1], frame.position[2],
           frame.horizontal_fov_deg);
  }
  camrail_move_free(move);
  return 0;
}
