// Each of RAJA's loops calls RAJA's plugins, which a device does not have. So a
// loop inside a kernel is analysed, and compiled for a device, without
//
//   std::string kernel_name = ...;
//   PluginContext context = ...;
//   callPreLaunchPlugins(context);
//
// The kernel is then launched only while no plugin is registered. The host's
// code keeps the calls.
#pragma once

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang

namespace apollo {

/// Before code is generated.
void removePluginCalls(clang::ASTContext &Context);

/// Afterwards. Puts a call with a CallbacksMark wherever they may have been.
void markPluginCalls(clang::CodeGenerator &Generator,
                     clang::ASTContext &Context);

} // namespace apollo
