// Every parser of ours behind one call, for the fuzzer and the property tests.
#pragma once

#include <string>

namespace charpipe::test {

inline constexpr std::string_view parser_names =
    "gltf fbx fbx6 fbx-text pmx pmd xps xps-text smd picture bvh c3d vmd asf amc bytes frames xml manifest "
    "localization tar landmarks recipe move";

/// Reads the bytes, and goes on to use what was read. Returns whether they were accepted. Nothing but a Failure, which
/// is caught, may come of any input.
bool feed(std::string_view parser, const std::string& bytes);

}  // namespace charpipe::test
