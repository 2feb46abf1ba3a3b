// usage: make_sample MODEL.glb CAPTURE.bvh
#include <cstdio>

#include "charpipe/base/files.hpp"
#include "sample.hpp"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: make_sample MODEL.glb CAPTURE.bvh\n", stderr);
    return 2;
  }
  charpipe::write_file(argv[1], charpipe::sample::to_glb(charpipe::sample::make_fighter()));
  charpipe::write_file(argv[2],
                       charpipe::sample::to_bvh(charpipe::sample::make_fighter(), {.calibration_frame = true}));
}
