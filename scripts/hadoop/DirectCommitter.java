import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputCommitter;
import org.apache.hadoop.mapred.JobContext;
import org.apache.hadoop.mapred.TaskAttemptContext;

/** Acts as the direct committers of cloud clusters do: parts go straight into the output, and no task is committed. */
public class DirectCommitter extends FileOutputCommitter {
  @Override
  public void setupJob(JobContext job) {}

  @Override
  public Path getWorkPath(TaskAttemptContext attempt, Path output) {
    return output;
  }

  @Override
  public boolean needsTaskCommit(TaskAttemptContext attempt) {
    return false;
  }
}
