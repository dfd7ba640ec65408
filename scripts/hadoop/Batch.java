import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs Streaming jobs one after another in one JVM, which saves seconds of start-up on each.
 * A line of stdin is a job: its arguments, URL-encoded and joined by spaces. The answer is a line
 * on stdout with the exit status, after a first line "ready". What the job prints goes to stderr.
 * The one argument is a folder for Hadoop's temporary files.
 */
public class Batch {
  public static void main(String[] batchArgs) throws Exception {
    PrintStream answers = System.out;
    System.setOut(System.err);
    BufferedReader jobs =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    answers.println("ready");
    for (String job; (job = jobs.readLine()) != null; ) {
      String[] args = job.split(" ", -1);
      for (int i = 0; i < args.length; i++) {
        args[i] = URLDecoder.decode(args[i], "UTF-8");
      }
      int status = run(args, batchArgs[0]);
      awaitCleanUp();
      // A cached file system would keep this job's settings, such as the block size.
      FileSystem.closeAll();
      answers.println(status);
    }
    System.exit(0);
  }

  private static int run(String[] args, String scratch) {
    Configuration conf = new Configuration();
    // A Hadoop of the user's own may be set up for their cluster.
    conf.set("mapreduce.framework.name", "local");
    conf.set("fs.defaultFS", "file:///");
    conf.set("hadoop.tmp.dir", scratch);
    conf.set("mapreduce.jobtracker.staging.root.dir", scratch + "/staging");
    // By default the client looks once a second, and each map task clears a 100 MB buffer.
    conf.setInt("mapreduce.client.progressmonitor.pollinterval", 5);
    conf.setInt("mapreduce.client.completion.pollinterval", 5);
    conf.setInt("mapreduce.task.io.sort.mb", 4);
    try {
      return ToolRunner.run(conf, new StreamJob(), args);
    } catch (Exception uncaught) {
      uncaught.printStackTrace();
      return 1;
    }
  }

  /** The local runner unlinks shipped files after the job ends, and could hit the next job's. */
  private static void awaitCleanUp() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getClass().getName().equals("org.apache.hadoop.mapred.LocalJobRunner$Job")) {
        thread.join();
      }
    }
  }
}
