import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * The traffic job the usual way, in Java: the baseline for benchmarks, not part of the product.
 * It reads only the eleven-column layout and routes as the province-demo rules do.
 */
public class TrafficJob extends Configured implements Tool {
  private static final int PHONE = 1;
  private static final int UP = 8;
  private static final int DOWN = 9;
  private static final String[] PREFIXES = {"136", "137", "138", "139"};

  /** The bytes that one subscriber sent and received. */
  public static class Traffic implements Writable {
    long up;
    long down;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeLong(up);
      out.writeLong(down);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      up = in.readLong();
      down = in.readLong();
    }

    @Override
    public String toString() {
      return up + "\t" + down + "\t" + (up + down);
    }
  }

  public static class RowMapper extends Mapper<LongWritable, Text, Text, Traffic> {
    private final Text phone = new Text();
    private final Traffic traffic = new Traffic();

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] cells = line.toString().split("\t");
      phone.set(cells[PHONE]);
      traffic.up = Long.parseLong(cells[UP]);
      traffic.down = Long.parseLong(cells[DOWN]);
      context.write(phone, traffic);
    }
  }

  /** Both the combiner and the reducer. */
  public static class SumReducer extends Reducer<Text, Traffic, Text, Traffic> {
    private final Traffic sum = new Traffic();

    @Override
    protected void reduce(Text phone, Iterable<Traffic> values, Context context)
        throws IOException, InterruptedException {
      sum.up = 0;
      sum.down = 0;
      for (Traffic value : values) {
        sum.up += value.up;
        sum.down += value.down;
      }
      context.write(phone, sum);
    }
  }

  public static class ProvincePartitioner extends Partitioner<Text, Traffic> {
    @Override
    public int getPartition(Text phone, Traffic traffic, int partitions) {
      String number = phone.toString();
      int partition = 0;
      while (partition < PREFIXES.length && !number.startsWith(PREFIXES[partition])) {
        partition++;
      }
      return partition;
    }
  }

  @Override
  public int run(String[] args) throws Exception {
    if (args.length != 2) {
      System.err.println("usage: run-java TrafficJob [-D name=value]... INPUT OUTPUT");
      return 2;
    }
    Job job = Job.getInstance(getConf(), "traffic");
    job.setJarByClass(TrafficJob.class);
    job.setMapperClass(RowMapper.class);
    job.setCombinerClass(SumReducer.class);
    job.setPartitionerClass(ProvincePartitioner.class);
    job.setReducerClass(SumReducer.class);
    job.setNumReduceTasks(PREFIXES.length + 1);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Traffic.class);
    // Streaming's file names, part-00000, so that two outputs can be compared with diff -r.
    job.setOutputFormatClass(StreamingNames.class);
    FileInputFormat.addInputPaths(job, args[0]);
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static class StreamingNames extends TextOutputFormat<Text, Traffic> {
    @Override
    public Path getDefaultWorkFile(TaskAttemptContext task, String extension) throws IOException {
      int partition = task.getTaskAttemptID().getTaskID().getId();
      Path folder = super.getDefaultWorkFile(task, extension).getParent();
      return new Path(folder, String.format("part-%05d%s", partition, extension));
    }
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Configuration(), new TrafficJob(), args));
  }
}
