#include "formats/accounting/run_fields.h"

namespace spent::formats::accounting {
namespace {

/// Sends each value to its member. A key that has none is either dropped, because the schedulers write it
/// and it says nothing new, or kept as text.
class FieldSorter {
 public:
  FieldSorter(RunFields& fields, std::string& other) : fields_(fields), other_(other) {}

  void take(const Field& field) {
    std::string_view key = field.key;
    value_ = field.value;
    if (take_literal(key, "Resource_List.")    ? request(key)
        : take_literal(key, "resources_used.") ? use(key)
                                               : plain(key)) {
      return;
    }
    other_.append(field.key).append(1, '=').append(field.value).push_back('\n');
  }

 private:
  bool store(std::string_view& member) {
    if (is_present(member)) {
      fields_.repeats_a_key = true;
    } else {
      member = value_;
    }
    return true;
  }

  bool request(std::string_view key) {
    auto& requested = fields_.requested;
    if (is_word(key, "nodes")) return store(requested.nodes);
    if (is_word(key, "nodect")) return store(requested.nodect);
    if (is_word(key, "walltime")) return store(requested.walltime);
    if (is_word(key, "neednodes")) return store(requested.neednodes);
    if (is_word(key, "mem")) return store(requested.mem);
    if (is_word(key, "pmem")) return store(requested.pmem);
    if (is_word(key, "ncpus")) return store(requested.ncpus);
    if (is_word(key, "select")) return store(requested.select);
    if (is_word(key, "procs")) return store(requested.procs);
    if (is_word(key, "ngpus")) return store(requested.ngpus);
    if (is_word(key, "gpus")) return store(requested.gpus);
    return false;
  }

  bool use(std::string_view key) {
    if (is_word(key, "cput")) return store(fields_.used.cput);
    if (is_word(key, "mem")) return store(fields_.used.mem);
    if (is_word(key, "walltime")) return store(fields_.used.walltime);
    return is_word(key, "vmem") || is_word(key, "energy_used") || is_word(key, "cpupercent") ||
           is_word(key, "ncpus");
  }

  bool plain(std::string_view key) {
    if (is_word(key, "user")) return store(fields_.user);
    if (is_word(key, "group")) return store(fields_.group);
    if (is_word(key, "account")) return store(fields_.account);
    if (is_word(key, "jobname")) return store(fields_.jobname);
    if (is_word(key, "queue")) return store(fields_.queue);
    if (is_word(key, "ctime")) return store(fields_.ctime);
    if (is_word(key, "start")) return store(fields_.start);
    if (is_word(key, "end")) return store(fields_.end);
    if (is_word(key, "Exit_status")) return store(fields_.exit_status);
    if (is_word(key, "exec_host")) return store(fields_.exec_host);
    if (is_word(key, "qtime") || is_word(key, "etime") || is_word(key, "session")) return true;
    if (!fields_.dialect) fields_.dialect = dialect_of_key(key);
    if (is_word(key, "exec_vnode")) return store(fields_.exec_vnode);
    if (is_word(key, "Resource_Request_2.0")) return store(fields_.task_request);
    return is_word(key, "owner") || is_word(key, "run_count") || is_word(key, "start_count") ||
           is_word(key, "total_execution_slots") || is_word(key, "unique_node_count") ||
           is_word(key, "eligible_time") || is_word(key, "alt_id") ||
           (is_word(key, "project") && value_ == "_pbs_project_default");
  }

  RunFields& fields_;
  std::string& other_;
  std::string_view value_;
};

}  // namespace

RunFields read_run_fields(std::string_view text, std::string& other) {
  RunFields found;
  FieldSorter sorter(found, other);
  Fields fields(text);
  for (Field field; fields.next(field);) sorter.take(field);
  return found;
}

}  // namespace spent::formats::accounting
