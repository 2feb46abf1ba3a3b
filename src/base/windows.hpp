// Windows' own header, and what our files for Windows share.
#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

namespace charpipe {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;
inline Handle owned(HANDLE handle) { return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle}; }

inline std::wstring wide(std::string_view text, UINT code_page = CP_UTF8) {
  const int size = static_cast<int>(text.size());
  std::wstring result(MultiByteToWideChar(code_page, 0, text.data(), size, nullptr, 0), L'\0');
  MultiByteToWideChar(code_page, 0, text.data(), size, result.data(), static_cast<int>(result.size()));
  return result;
}

inline std::string narrow(std::wstring_view text) {
  const int size = static_cast<int>(text.size());
  std::string result(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, nullptr, 0, nullptr, nullptr), '\0');
  WideCharToMultiByte(CP_UTF8, 0, text.data(), size, result.data(), static_cast<int>(result.size()), nullptr, nullptr);
  return result;
}

}  // namespace charpipe
