import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Partitioner;
import org.apache.hadoop.util.GenericOptionsParser;
import org.apache.hadoop.util.LineReader;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.UTF8ByteArrayUtils;

/**
 * Prints "partition TAB line" for each line of stdin, as Hadoop's own partitioner classes decide.
 * The arguments are a job's -D options, the same that "partitioner flags" prints.
 */
public class Assign {
  private static final byte TAB = '\t';

  public static void main(String[] args) throws Exception {
    JobConf job = new JobConf(new GenericOptionsParser(args).getConfiguration());
    @SuppressWarnings("unchecked")
    Partitioner<Text, Text> partitioner =
        ReflectionUtils.newInstance(job.getPartitionerClass(), job);
    int reducers = job.getNumReduceTasks();
    int keyFields = job.getInt("stream.num.map.output.key.fields", 1);

    Text line = new Text();
    Text key = new Text();
    Text value = new Text();
    try (LineReader in = new LineReader(System.in);
        OutputStream out = new BufferedOutputStream(System.out)) {
      while (in.readLine(line) > 0) {
        int end =
            UTF8ByteArrayUtils.findNthByte(line.getBytes(), 0, line.getLength(), TAB, keyFields);
        key.set(line.getBytes(), 0, end < 0 ? line.getLength() : end);
        int partition = partitioner.getPartition(key, value, reducers);
        out.write((partition + "\t").getBytes(StandardCharsets.US_ASCII));
        out.write(line.getBytes(), 0, line.getLength());
        out.write('\n');
      }
    }
  }
}
