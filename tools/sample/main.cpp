// usage: make_sample OUTPUT.glb
#include <cstdio>

#include "charpipe/base/files.hpp"
#include "sample.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: make_sample OUTPUT.glb\n", stderr);
    return 2;
  }
  charpipe::write_file(argv[1], charpipe::sample::to_glb(charpipe::sample::make_fighter()));
}
