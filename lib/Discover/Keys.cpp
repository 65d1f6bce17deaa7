#include "Discover/Keys.h"

#include "Discover/Identity.h"
#include "Discover/Lookup.h"

#include "clang/Frontend/MultiplexConsumer.h"

#include <set>

using namespace clang;

namespace apollo {
namespace {

class KeySetter : public ASTConsumer {
  void HandleTagDeclDefinition(TagDecl *Defined) override {
    auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Defined);
    if (Instance == nullptr || Instance->getName() != "Identity" ||
        !Instance->isInAnonymousNamespace())
      return;
    ASTContext &Context = Instance->getASTContext();
    if (!Instance->getDeclContext()->getParent()->Equals(
            namespaceAt("apollo::detail", Context)))
      return;
    std::uint64_t Key =
        identityOf(Instance->getTemplateArgs()[0].getAsType(), Context);
    // Should two still be alike, their fingerprints and code are compared.
    while (Key == 0 || !Taken.insert(Key).second)
      ++Key;
    lookUp<EnumConstantDecl>(Instance, "value")
        ->setInitVal(Context, llvm::APSInt::getUnsigned(Key));
  }

  std::set<std::uint64_t> Taken;
};

} // namespace

std::unique_ptr<ASTConsumer> withKeys(Consumers Observers,
                                      std::unique_ptr<ASTConsumer> Last) {
  Observers.push_back(std::make_unique<KeySetter>());
  Observers.push_back(std::move(Last));
  return std::make_unique<MultiplexConsumer>(std::move(Observers));
}

} // namespace apollo
