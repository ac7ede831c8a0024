// The functions of the compiler under their callers, on both sides.

#ifndef REGBENCH_WORKERS_EXPLAIN_CALLTREE_H
#define REGBENCH_WORKERS_EXPLAIN_CALLTREE_H

#include "regbench/v1/measurement.pb.h"
#include "workers/explain/LineMap.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <map>
#include <vector>

namespace regbench {

/// Functions of one short name under one parent are one node, so that the sides
/// match even if they inline differently.
class CallTree {
public:
  static constexpr uint32_t Root = 0;

  /// \p Function has to outlive the tree.
  uint32_t getChild(uint32_t Parent, const std::string *Function);
  void addCalls(uint32_t Node, v1::Side Side, double Count) {
    Nodes[Node].Calls[Side] += Count;
  }
  /// Adds to the cost of \p Node without its children.
  void addCost(uint32_t Node, v1::Side Side, double Cost) {
    Nodes[Node].Cost[Side] += Cost;
  }
  /// Adds to the cost of a line of the function of \p Node, with its callees.
  void addLineCost(uint32_t Node, const SourceLine *Line, v1::Side Side,
                   double Cost);

  /// Sets the costs and the call tree of \p Result. The tree is spent
  /// afterwards.
  void writeNodes(v1::Explanation &Result);

private:
  struct Node {
    uint32_t Parent = 0;
    const std::string *Function = nullptr;
    PerSide<double> Cost{}, Calls{};
    llvm::SmallVector<std::pair<const SourceLine *, double>, 1> LineChanges;
  };
  /// For each node that is listed, its children that are, in order.
  std::map<uint32_t, std::vector<uint32_t>> selectChildren() const;

  std::vector<Node> Nodes = {Node()};
  llvm::DenseMap<std::pair<uint32_t, const std::string *>, uint32_t> Children;
};

} // namespace regbench

#endif
