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
    if (take_prefix(key, "Resource_List.")    ? request(key)
        : take_prefix(key, "resources_used.") ? use(key)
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
    if (key == "nodes") return store(requested.nodes);
    if (key == "nodect") return store(requested.nodect);
    if (key == "walltime") return store(requested.walltime);
    if (key == "neednodes") return store(requested.neednodes);
    if (key == "mem") return store(requested.mem);
    if (key == "pmem") return store(requested.pmem);
    if (key == "ncpus") return store(requested.ncpus);
    if (key == "select") return store(requested.select);
    if (key == "procs") return store(requested.procs);
    if (key == "ngpus") return store(requested.ngpus);
    if (key == "gpus") return store(requested.gpus);
    return false;
  }

  bool use(std::string_view key) {
    if (key == "cput") return store(fields_.used.cput);
    if (key == "mem") return store(fields_.used.mem);
    if (key == "walltime") return store(fields_.used.walltime);
    return key == "vmem" || key == "energy_used" || key == "cpupercent" || key == "ncpus";
  }

  bool plain(std::string_view key) {
    if (key == "user") return store(fields_.user);
    if (key == "group") return store(fields_.group);
    if (key == "account") return store(fields_.account);
    if (key == "jobname") return store(fields_.jobname);
    if (key == "queue") return store(fields_.queue);
    if (key == "ctime") return store(fields_.ctime);
    if (key == "start") return store(fields_.start);
    if (key == "end") return store(fields_.end);
    if (key == "Exit_status") return store(fields_.exit_status);
    if (key == "exec_host") return store(fields_.exec_host);
    if (!fields_.dialect) fields_.dialect = dialect_of_key(key);
    if (key == "exec_vnode") return store(fields_.exec_vnode);
    if (key == "Resource_Request_2.0") return store(fields_.task_request);
    return key == "qtime" || key == "etime" || key == "owner" || key == "session" || key == "run_count" ||
           key == "start_count" || key == "total_execution_slots" || key == "unique_node_count" ||
           key == "eligible_time" || key == "alt_id" ||
           (key == "project" && value_ == "_pbs_project_default");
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
